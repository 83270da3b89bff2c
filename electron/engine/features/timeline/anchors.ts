import { createHash } from 'node:crypto';
import { groups, sum } from 'd3-array';
import { joinSpans, type Run } from '../../capture/runs/model';

/** Saved views hold these hashes, so what goes into one must stay as it is in every release. */
export function anchorsOf({ tracks }: Run): Record<string, number> {
  const anchors = groups(
    tracks,
    ({ segment }) => segment,
    ({ stored }) => stored.kind,
  ).flatMap(([, kinds]) =>
    kinds.flatMap(([kind, same]) => {
      const span = joinSpans(same.map((track) => track.span));
      if (!span) return [];
      const figures = [
        kind,
        span.start,
        span.end,
        sum(same, ({ stored }) => stored.count),
        sum(same, ({ stored }) => stored.totalNs),
      ];
      return [
        [
          `a${createHash('sha256').update(figures.join()).digest('hex').slice(0, 15)}`,
          Number(span.start - same[0].zeroTicks),
        ] as const,
      ];
    }),
  );
  return Object.fromEntries(anchors);
}
