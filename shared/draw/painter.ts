import { cutEnd } from '../base/text';

/** It has no contextual forms, which would turn the x of MT256x128 into a multiplication sign, and its digits are all one width. */
export const FONT_FAMILY = '"IBM Plex Sans"';
export const FONT_STACK = `${FONT_FAMILY}, "DejaVu Sans", sans-serif`;
export const fontFiles = [
  { file: 'ibm-plex-sans-latin-400-normal.woff2', weight: 400 },
  { file: 'ibm-plex-sans-latin-600-normal.woff2', weight: 600 },
] as const;

/** The headless canvas mixes up the weights of one family, so there each weight is a family of its own. */
export function weightFamily(weight: number): string {
  return `Tracelane ${weight}`;
}

export interface Font {
  size: number;
  weight: 400 | 600;
}

export const fonts = {
  label: { size: 11, weight: 400 },
  heading: { size: 11, weight: 600 },
  title: { size: 14, weight: 600 },
} as const satisfies Record<string, Font>;

const knownFonts = new Map<string, Font>();

/** The same object each time, since painters remember a font's widths by it. */
export function fontOf(size: number, isBold: boolean): Font {
  const font = knownFonts.get(`${size} ${isBold}`) ?? { size, weight: isBold ? 600 : 400 };
  knownFonts.set(`${size} ${isBold}`, font);
  return font;
}

export interface TextStyle {
  colour: string;
  font?: Font;
  align?: 'left' | 'center' | 'right';
}

export type Point = [x: number, y: number];

export interface Measurer {
  measure(text: string, font?: Font): number;
}

/** All that drawing needs, in CSS pixels. Canvas and SVG both implement it, so the window and every export look the same. */
export interface Painter extends Measurer {
  rect(x: number, y: number, width: number, height: number, fill: string): void;
  /** `y` is the middle of the line. */
  text(text: string, x: number, y: number, style: TextStyle): void;
  shape(points: Point[], fill: string): void;
  line(points: Point[], stroke: string, width?: number): void;
  clipped(x: number, y: number, width: number, height: number, draw: () => void): void;
}

/** From the middle of a line to its baseline. */
export function baselineOf(y: number, { size }: Font): number {
  return Math.round(y + size * 0.36);
}

/** Breaks at spaces and line ends, and within a word only if that is too long for a line. */
export function wrapText(measurer: Measurer, text: string, width: number, font?: Font): string[] {
  return text.split('\n').flatMap((paragraph) => {
    const lines = [''];
    for (const word of paragraph.split(/(?<= )/)) {
      for (const piece of measurer.measure(word, font) > width ? word : [word]) {
        const fits = measurer.measure(lines[lines.length - 1] + piece.trimEnd(), font) <= width;
        if (fits) lines[lines.length - 1] += piece;
        else lines.push(piece);
      }
    }
    return lines;
  });
}

/** As much of the text as fits; nothing if that would be too little to read. */
export function fitText(
  measurer: Measurer,
  text: string,
  width: number,
  font?: Font,
  cut: (text: string, length: number) => string = cutEnd,
): string {
  const whole = measurer.measure(text, font);
  if (whole <= width) return text;
  for (let length = Math.floor((text.length * width) / whole); length >= 4; length--) {
    const shorter = cut(text, length);
    if (measurer.measure(shorter, font) <= width) return shorter;
  }
  return '';
}

/** To a whole pixel. Two sums for the edge that neighbours share can fall on either side of a half, which would leave a seam. */
export function snapped(pixels: number): number {
  return Math.round(pixels + 1e-6);
}
