import * as z from 'zod';

/**
 * What a file would be to a capture that it lies in: `inert` is never read back (a picture, Markdown, a saved view), `data` is, `requests`
 * is a plan's input file, and `extras` is its extra-counter file.
 */
export const targetKinds = ['inert', 'data', 'requests', 'extras'] as const;
export type TargetKind = (typeof targetKinds)[number];

export const targetQuery = z.object({ path: z.string().min(1), kind: z.enum(targetKinds) });
export type TargetQuery = z.infer<typeof targetQuery>;

export interface Refused {
  refusal: string;
}
