import { plural } from '../base/text';
import type { FigurePicture } from '../contract/screenshot';
import { replay } from './recorder';
import { CAPTION_HEIGHT, drawCaption, MARGIN, type Sheet } from './sheet';

/** Where a figure's drawing must begin. */
export const FIGURE_ORIGIN: [number, number] = [MARGIN, CAPTION_HEIGHT];

export function figureSheet({ title, note, drawing, rowsLeftOut }: FigurePicture, caption: string): Sheet {
  const size = { width: drawing.width + 2 * MARGIN, height: drawing.height + CAPTION_HEIGHT + MARGIN };
  const notes = [note, rowsLeftOut > 0 && `${plural(rowsLeftOut, 'more row')} did not fit.`].filter(Boolean).join(' · ');
  return {
    ...size,
    rowsLeftOut,
    draw(painter, theme) {
      drawCaption(painter, size, title, [caption, notes], theme);
      replay(painter, drawing.strokes);
    },
  };
}
