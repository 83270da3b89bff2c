/** Where an open capture lies. */
export interface Footprint {
  /** Every file in these is part of it. */
  folders: string[];
  /** Those that were opened by themselves. */
  namedFiles: string[];
  readFiles: string[];
}
