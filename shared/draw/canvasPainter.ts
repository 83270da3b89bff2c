import {
  baselineOf,
  FONT_STACK,
  fonts,
  snapped,
  weightFamily,
  type Font,
  type Painter,
  type Point,
  type TextStyle,
} from './painter';

/** The part of Canvas 2D that the browser and the headless library have in common. */
export interface CanvasContext {
  fillStyle: unknown;
  strokeStyle: unknown;
  lineWidth: number;
  font: string;
  textAlign: string;
  setTransform(a: number, b: number, c: number, d: number, e: number, f: number): void;
  fillRect(x: number, y: number, width: number, height: number): void;
  fillText(text: string, x: number, y: number): void;
  measureText(text: string): { width: number };
  beginPath(): void;
  lineTo(x: number, y: number): void;
  rect(x: number, y: number, width: number, height: number): void;
  fill(): void;
  stroke(): void;
  clip(): void;
  save(): void;
  restore(): void;
}

const characterWidths = new Map<Font, Map<string, number>>();

export class CanvasPainter implements Painter {
  private readonly context: CanvasContext;
  private readonly scale: number;
  // Setting a context's style parses it, so only changes are passed on.
  private fill?: string;
  private font?: Font;

  constructor(context: CanvasContext, scale: number) {
    this.context = context;
    this.scale = scale;
    context.setTransform(scale, 0, 0, scale, 0, 0);
  }

  /** Snapped to device pixels, and never thinner than one. */
  rect(x: number, y: number, width: number, height: number, fill: string): void {
    const { scale } = this;
    const left = snapped(x * scale);
    const top = snapped(y * scale);
    this.useFill(fill);
    this.context.fillRect(
      left / scale,
      top / scale,
      Math.max(1, snapped((x + width) * scale) - left) / scale,
      Math.max(1, snapped((y + height) * scale) - top) / scale,
    );
  }

  text(text: string, x: number, y: number, { colour, font = fonts.label, align = 'left' }: TextStyle): void {
    this.useFill(colour);
    this.useFont(font);
    this.context.textAlign = align;
    this.context.fillText(text, Math.round(x), baselineOf(y, font));
  }

  /** Adds up remembered character widths, since a frame fits hundreds of labels. */
  measure(text: string, font: Font = fonts.label): number {
    const widths = characterWidths.get(font) ?? new Map<string, number>();
    characterWidths.set(font, widths);
    let total = 0;
    for (const character of text) {
      if (!widths.has(character)) {
        this.useFont(font);
        widths.set(character, this.context.measureText(character).width);
      }
      total += widths.get(character) ?? 0;
    }
    return total;
  }

  shape(points: Point[], fill: string): void {
    this.trace(points);
    this.useFill(fill);
    this.context.fill();
  }

  line(points: Point[], stroke: string, width = 1): void {
    this.trace(points);
    this.context.strokeStyle = stroke;
    this.context.lineWidth = width;
    this.context.stroke();
  }

  clipped(x: number, y: number, width: number, height: number, draw: () => void): void {
    const { context } = this;
    context.save();
    context.beginPath();
    context.rect(x, y, width, height);
    context.clip();
    draw();
    context.restore();
    this.fill = this.font = undefined;
  }

  private trace(points: Point[]): void {
    this.context.beginPath();
    for (const [x, y] of points) this.context.lineTo(x, y);
  }

  private useFill(fill: string): void {
    if (fill !== this.fill) this.context.fillStyle = this.fill = fill;
  }

  private useFont(font: Font): void {
    if (font !== this.font) this.context.font = `${font.weight} ${font.size}px "${weightFamily(font.weight)}", ${FONT_STACK}`;
    this.font = font;
  }
}
