import * as z from 'zod';

/** The ways in which processes can be put together into runs. */
export const groupingTitles = {
  auto: 'by what the files say',
  together: 'all as one run',
  host: 'one run for each host',
  folder: 'one run for each folder',
  process: 'one run for each process',
} as const;
export type Grouping = keyof typeof groupingTitles;
export const grouping = z.enum(Object.keys(groupingTitles) as Grouping[]);
