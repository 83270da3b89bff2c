export const SHARES = [0.25, 0.5, 0.75, 0.95];

/**
 * Moves the value of a rank to its place, with none larger before it and none smaller after. Its loops have no branch on a value, which makes
 * it several times as quick as a general one.
 */
function select(values: Float64Array, rank: number, first: number, limit: number): void {
  let from = first;
  let to = limit;
  while (to - from > 1) {
    const pivot = values[from + Math.floor(Math.random() * (to - from))];
    const below = partition(values, from, to, pivot);
    if (rank < below) to = below;
    else if (below > from) from = below;
    else {
      // The pivot is the least. Lengths are whole numbers, so this sets aside all that equal it.
      from = partition(values, from, to, pivot + 1);
      if (rank < from || from === below) return;
    }
  }
}

/** Puts the values below a bound first, and returns where they end. */
function partition(values: Float64Array, from: number, to: number, bound: number): number {
  let end = from;
  for (let at = from; at < to; at++) {
    const value = values[at];
    values[at] = values[end];
    values[end] = value;
    end += +(value < bound);
  }
  return end;
}

function leastOf(values: Float64Array, from: number, to: number): number {
  let least = Infinity;
  for (let at = from; at < to; at++) if (values[at] < least) least = values[at];
  return least;
}

/** The interpolated quantile of each of `SHARES`. It reorders the values. */
export function quantilesOf(values: Float64Array, from: number, to: number): number[] {
  const positions = SHARES.map((share) => (to - from - 1) * share);
  const ranks = positions.map((position) => from + Math.floor(position));
  const found = (index: number, first: number, limit: number): number => {
    const rank = ranks[index];
    select(values, rank, first, limit);
    const share = positions[index] % 1;
    return share
      ? values[rank] + (leastOf(values, rank + 1, rank + 1 < limit ? limit : to) - values[rank]) * share
      : values[rank];
  };
  // Each narrows where the next is looked for.
  const median = found(1, from, to);
  return [found(0, from, ranks[1] + 1), median, found(2, ranks[1], to), found(3, ranks[2], to)];
}
