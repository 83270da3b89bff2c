/** Where a lane's pages are in the lane file. Level 0 holds the events; each level above sums up the one below. */
export interface LaneIndex {
  count: number;
  pageOffsets: number[][];
}
