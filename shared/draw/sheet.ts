import { printable } from '../base/text';
import { fitText, fonts, type Painter, type TextStyle } from './painter';
import type { Theme } from './theme';

/** A picture that stands alone, ready to be painted. */
export interface Sheet {
  width: number;
  height: number;
  rowsLeftOut: number;
  draw(painter: Painter, theme: Theme): void;
}

export const MARGIN = 16;
export const CAPTION_HEIGHT = 72;
export const LINE_HEIGHT = 18;

export function fittedText(painter: Painter, text: string, x: number, y: number, width: number, style: TextStyle): void {
  painter.text(fitText(painter, printable(text), width, style.font), x, y, style);
}

/** The background, a title and two lines below it. */
export function drawCaption(
  painter: Painter,
  { width, height }: Pick<Sheet, 'width' | 'height'>,
  title: string,
  lines: [string, string],
  { colours }: Theme,
): void {
  painter.rect(0, 0, width, height, colours.background);
  painter.text('Tracelane', width - MARGIN, 20, { colour: colours.muted, align: 'right' });
  fittedText(painter, title, MARGIN, 20, width - 2 * MARGIN - 70, { colour: colours.text, font: fonts.title });
  for (const [index, line] of lines.entries())
    fittedText(painter, line, MARGIN, 41 + index * 17, width - 2 * MARGIN, { colour: colours.muted });
}
