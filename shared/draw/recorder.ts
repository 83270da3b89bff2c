import type { Stroke } from '../contract/drawing';
import { fontOf, fonts, type Font, type Measurer, type Painter, type Point, type TextStyle } from './painter';

/** Keeps what is painted. Coordinates count from `origin`. */
export class Recorder implements Painter {
  readonly strokes: Stroke[] = [];
  origin: Point = [0, 0];
  private readonly measurer: Measurer;

  constructor(measurer: Measurer) {
    this.measurer = measurer;
  }

  measure(text: string, font?: Font): number {
    return this.measurer.measure(text, font);
  }

  rect(x: number, y: number, width: number, height: number, colour: string): void {
    this.strokes.push({ type: 'rect', box: [...this.placed([x, y]), width, height], colour });
  }

  text(text: string, left: number, middle: number, { colour, font = fonts.label, align = 'left' }: TextStyle): void {
    const [x, y] = this.placed([left, middle]);
    this.strokes.push({ type: 'text', text, x, y, colour, size: font.size, isBold: font.weight > 400, align });
  }

  shape(points: Point[], colour: string): void {
    this.strokes.push({ type: 'shape', points: points.map((point) => this.placed(point)), colour });
  }

  line(points: Point[], colour: string, width = 1): void {
    this.strokes.push({ type: 'line', points: points.map((point) => this.placed(point)), colour, width });
  }

  clipped(x: number, y: number, width: number, height: number, draw: () => void): void {
    this.strokes.push({ type: 'clip', box: [...this.placed([x, y]), width, height] });
    draw();
    this.strokes.push({ type: 'unclip' });
  }

  private placed([x, y]: Point): Point {
    return [x + this.origin[0], y + this.origin[1]];
  }
}

export function replay(painter: Painter, strokes: Stroke[]): void {
  let next = 0;
  const playUntilUnclip = (): void => {
    while (next < strokes.length) {
      const stroke = strokes[next++];
      if (stroke.type === 'unclip') return;
      if (stroke.type === 'clip') painter.clipped(...stroke.box, playUntilUnclip);
      else if (stroke.type === 'rect') painter.rect(...stroke.box, stroke.colour);
      else if (stroke.type === 'shape') painter.shape(stroke.points, stroke.colour);
      else if (stroke.type === 'line') painter.line(stroke.points, stroke.colour, stroke.width);
      else painter.text(stroke.text, stroke.x, stroke.y, { ...stroke, font: fontOf(stroke.size, stroke.isBold) });
    }
  };
  playUntilUnclip();
}
