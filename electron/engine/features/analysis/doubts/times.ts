// The work whose times cannot be true.
import { groups } from 'd3-array';
import type { RunTrack } from '../../../capture/runs/model';
import type { RunContext } from '../../../query/context';
import { withEvents } from '../../../query/tables';
import { COMPUTE, type Work } from '../../../query/work';

/** Clocks that merely disagree do so by far less. */
const LEAST_EARLY_NS = 1e9;
const LEAST_COVERED = 10;
/** The share of a track's kernels that may lie inside others, if it is still to count as running one at a time. */
const MOST_NESTED_SHARE = 0.01;
/** A kernel that is too long takes this many times as long as any of its name that is not in doubt. */
const LEAST_FACTOR = 10;
const MOST_OVERLONG = 1000;

export interface Stray {
  track: RunTrack;
  row: number;
  start: number;
  end: number;
}

/** The kernel of a track that ends last so far, and what the track has shown before it. */
class Cover {
  row = 0;
  name = 0;
  start = 0.5;
  end = -Infinity;
  canBeOverlong = false;
  covered = 0;
  /** Kernels inside one that covers only a few. */
  nested = 0;
  readonly suspects: (Stray & { name: number })[] = [];
}

export class TimeChecks {
  private readonly covers = new Map<RunTrack, Cover>();
  private readonly early: Stray[] = [];
  private launchedCount = 0;

  add(work: Work): void {
    const { track, row, start, end, callStart } = work;
    if (!Number.isNaN(callStart)) this.launchedCount++;
    if (callStart - start >= LEAST_EARLY_NS) this.early.push({ track, row, start, end });
    else if (work.family) this.addKernel(work);
  }

  async result(context: RunContext): Promise<Stray[]> {
    for (const [track, cover] of this.covers) closeCover(track, cover);
    // If most work is early, it is the clocks that differ, and the GPU's own times still hold.
    const early = 2 * this.early.length < this.launchedCount ? this.early : [];
    return [...early, ...(await this.overlong(context))];
  }

  private addKernel({ track, row, name, start, end, layer }: Work): void {
    let cover = this.covers.get(track);
    if (!cover) this.covers.set(track, (cover = new Cover()));
    if (end <= cover.end) return void cover.covered++;
    closeCover(track, cover);
    cover.row = row;
    cover.name = name;
    cover.start = start;
    cover.end = end;
    // A collective waits for other ranks for any length of time.
    cover.canBeOverlong = layer === COMPUTE;
  }

  /** A kernel that covers many others of a track which otherwise runs one at a time, and that is far longer than its namesakes. */
  private async overlong(context: RunContext): Promise<Stray[]> {
    const suspects = [...this.covers]
      .flatMap(([{ stored }, cover]) => (cover.nested <= MOST_NESTED_SHARE * stored.count ? cover.suspects : []))
      .slice(0, MOST_OVERLONG);
    if (!suspects.length) return [];
    const byTrack = groups(suspects, ({ track }) => track);
    const listed = byTrack.flatMap(([, own], place) => own.map(({ name, row }) => `(${place}, ${name}, ${row})`));
    const namesakes = await context.lastingSql<{ place: number; name: number; maxNs: number }>(
      `${withEvents(byTrack.map(([track]) => track))}, suspects(place, name, row) AS (VALUES ${listed.join()})
      SELECT place, name::DOUBLE AS name, max(duration)::DOUBLE AS maxNs FROM events
      SEMI JOIN suspects USING (place, name) ANTI JOIN suspects USING (place, row) GROUP BY ALL HAVING count(*) > ${LEAST_COVERED}`,
    );
    return namesakes.flatMap(({ place, name, maxNs }) =>
      byTrack[place][1].filter((suspect) => suspect.name === name && suspect.end - suspect.start >= LEAST_FACTOR * maxNs),
    );
  }
}

function closeCover(track: RunTrack, cover: Cover): void {
  const { row, name, start, end, covered } = cover;
  if (covered >= LEAST_COVERED && cover.canBeOverlong) cover.suspects.push({ track, row, name, start, end });
  else cover.nested += covered;
  cover.covered = 0;
}
