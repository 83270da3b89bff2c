import * as z from 'zod';

const colour = z.string().regex(/^#([\da-f]{6}|[\da-f]{8})$/);
const box = z.tuple([z.number(), z.number(), z.number(), z.number()]);
const points = z.array(z.tuple([z.number(), z.number()]));

const stroke = z.discriminatedUnion('type', [
  z.object({ type: z.literal('rect'), box, colour }),
  z.object({ type: z.literal('shape'), points, colour }),
  z.object({ type: z.literal('line'), points, colour, width: z.number() }),
  z.object({
    type: z.literal('text'),
    text: z.string(),
    x: z.number(),
    y: z.number(),
    colour,
    size: z.number().min(1).max(100),
    isBold: z.boolean(),
    align: z.enum(['left', 'center', 'right']),
  }),
  z.object({ type: z.literal('clip'), box }),
  z.object({ type: z.literal('unclip') }),
]);
export type Stroke = z.infer<typeof stroke>;

/** Calls of a painter, kept to be played to another. */
export const drawing = z.object({ width: z.int().min(1).max(8192), height: z.int().min(1).max(8192), strokes: z.array(stroke) });
export type Drawing = z.infer<typeof drawing>;
