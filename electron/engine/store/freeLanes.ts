/** Finds the first lane that is free at a time, in a tree of the earliest ends, since ranges can overlap by the thousand. */
export class FreeLanes {
  private leaves = 1;
  private earliestEnd = new Float64Array(2).fill(-Infinity);

  take(start: number, end: number): number {
    if (this.earliestEnd[1] > start) this.grow();
    const tree = this.earliestEnd;
    let at = 1;
    while (at < this.leaves) at = tree[2 * at] <= start ? 2 * at : 2 * at + 1;
    const lane = at - this.leaves;
    // An instant holds its lane for a nanosecond, or it would be hidden under the event that starts with it.
    tree[at] = Math.max(end, start + 1);
    for (at >>= 1; at > 0; at >>= 1) tree[at] = Math.min(tree[2 * at], tree[2 * at + 1]);
    return lane;
  }

  private grow(): void {
    const tree = new Float64Array(4 * this.leaves).fill(-Infinity);
    tree.set(this.earliestEnd.subarray(this.leaves), 2 * this.leaves);
    this.leaves *= 2;
    for (let at = this.leaves - 1; at > 0; at--) tree[at] = Math.min(tree[2 * at], tree[2 * at + 1]);
    this.earliestEnd = tree;
  }
}
