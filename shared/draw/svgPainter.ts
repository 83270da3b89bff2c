import { printable } from '../base/text';
import {
  baselineOf,
  FONT_STACK,
  fonts,
  snapped,
  type Font,
  type Measurer,
  type Painter,
  type Point,
  type TextStyle,
} from './painter';

const anchors = { left: 'start', center: 'middle', right: 'end' } as const;

function escaped(text: string): string {
  return printable(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

function box(x: number, y: number, width: number, height: number): string {
  const left = snapped(x);
  const top = snapped(y);
  return `x="${left}" y="${top}" width="${Math.max(1, snapped(x + width) - left)}" height="${Math.max(1, snapped(y + height) - top)}"`;
}

/** Not every SVG viewer reads eight-digit colours. */
function paint(attribute: 'fill' | 'stroke', colour: string): string {
  const opacity = colour.length > 7 ? ` ${attribute}-opacity="${(Number.parseInt(colour.slice(7), 16) / 255).toFixed(2)}"` : '';
  return `${attribute}="${colour.slice(0, 7)}"${opacity}`;
}

function pointList(points: Point[]): string {
  return points.map(([x, y]) => `${x.toFixed(1)},${y.toFixed(1)}`).join(' ');
}

export class SvgPainter implements Painter {
  private readonly measurer: Measurer;
  private readonly elements: string[] = [];

  constructor(measurer: Measurer) {
    this.measurer = measurer;
  }

  rect(x: number, y: number, width: number, height: number, fill: string): void {
    this.elements.push(`<rect ${box(x, y, width, height)} ${paint('fill', fill)}/>`);
  }

  text(text: string, x: number, y: number, { colour, font = fonts.label, align = 'left' }: TextStyle): void {
    const style = `font-size="${font.size}" font-weight="${font.weight}" text-anchor="${anchors[align]}" ${paint('fill', colour)}`;
    this.elements.push(`<text x="${Math.round(x)}" y="${baselineOf(y, font)}" ${style}>${escaped(text)}</text>`);
  }

  measure(text: string, font?: Font): number {
    return this.measurer.measure(text, font);
  }

  shape(points: Point[], fill: string): void {
    this.elements.push(`<polygon points="${pointList(points)}" ${paint('fill', fill)}/>`);
  }

  line(points: Point[], stroke: string, width = 1): void {
    this.elements.push(
      `<polyline points="${pointList(points)}" fill="none" ${paint('stroke', stroke)} stroke-width="${width}"/>`,
    );
  }

  clipped(x: number, y: number, width: number, height: number, draw: () => void): void {
    const id = `clip${this.elements.length}`;
    this.elements.push(`<clipPath id="${id}"><rect ${box(x, y, width, height)}/></clipPath><g clip-path="url(#${id})">`);
    draw();
    this.elements.push('</g>');
  }

  document(width: number, height: number, css: string): string {
    const size = `width="${width}" height="${height}" viewBox="0 0 ${width} ${height}"`;
    return `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="${escaped(FONT_STACK)}">\n<style>${css}</style>\n${this.elements.join('\n')}\n</svg>\n`;
  }
}
