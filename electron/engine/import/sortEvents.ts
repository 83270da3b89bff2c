/** It gives up, and says so, once it has moved events further than nearly sorted ones need. */
function sortByInsertion(order: Int32Array, start: Float64Array, duration: Float64Array): boolean {
  let movesLeft = 4 * order.length;
  for (let index = 1; index < order.length; index++) {
    const event = order[index];
    const own = start[event];
    let to = index;
    for (; to > 0 && start[order[to - 1]] >= own; to--) {
      const other = order[to - 1];
      if (start[other] === own && Math.max(0, duration[other]) >= Math.max(0, duration[event])) break;
      order[to] = other;
    }
    order[to] = event;
    if ((movesLeft -= index - to) < 0) return false;
  }
  return true;
}

/** Leaves events nearly sorted, unless their times come in clumps. It keeps the order of those that start together. */
function spreadByStart(order: Int32Array, start: Float64Array): void {
  let least = Infinity;
  let most = -Infinity;
  for (const event of order) {
    least = Math.min(least, start[event]);
    most = Math.max(most, start[event]);
  }
  const perNs = (order.length - 1) / (most - least || 1);
  const next = new Int32Array(order.length + 1);
  for (const event of order) next[(((start[event] - least) * perNs) | 0) + 1]++;
  for (let bucket = 1; bucket < order.length; bucket++) next[bucket] += next[bucket - 1];
  for (const event of order.slice()) order[next[((start[event] - least) * perNs) | 0]++] = event;
}

/** Sorts rows by start, and the longer first. */
export function sortEvents(order: Int32Array, start: Float64Array, duration: Float64Array): void {
  if (sortByInsertion(order, start, duration)) return;
  spreadByStart(order, start);
  if (!sortByInsertion(order, start, duration))
    order.sort((a, b) => start[a] - start[b] || Math.max(0, duration[b]) - Math.max(0, duration[a]));
}
