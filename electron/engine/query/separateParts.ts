import { groups, sum } from 'd3-array';
import type { RunTrack } from '../capture/runs/model';

/**
 * Divides tracks of work into parts that share no GPU and no process, and so can be read one after another. Small ones are put together,
 * up to about `rows` events.
 */
export function separateParts(work: RunTrack[], rows: number): RunTrack[][] {
  const links = new Map<unknown, unknown>();
  const rootOf = (member: unknown): unknown => (links.has(member) ? rootOf(links.get(member)) : member);
  for (const { process, gpu } of work) if (rootOf(process) !== rootOf(gpu)) links.set(rootOf(process), rootOf(gpu));

  const parts: RunTrack[][] = [];
  let room = 0;
  for (const [, linked] of groups(work, ({ gpu }) => rootOf(gpu))) {
    const count = sum(linked, ({ stored }) => stored.count);
    if (count > room || !parts.length) {
      parts.push([]);
      room = rows;
    }
    parts.at(-1)?.push(...linked);
    room -= count;
  }
  return parts;
}
