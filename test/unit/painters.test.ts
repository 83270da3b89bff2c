import { range } from 'd3-array';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CanvasPainter } from '../../shared/draw/canvasPainter';
import { SvgPainter } from '../../shared/draw/svgPainter';

function onCanvas(draw): number[][] {
  const boxes = [];
  draw(new CanvasPainter({ setTransform() {}, fillRect: (x, _, width) => boxes.push([x, x + width]) }, 1));
  return boxes;
}

function inSvg(draw): number[][] {
  const painter = new SvgPainter(undefined);
  draw(painter);
  return [...painter.elements.join('').matchAll(/x="(\d+)" y="\d+" width="(\d+)"/g)].map(([, x, width]) => [+x, +x + +width]);
}

test.each([onCanvas, inSvg])('cells that meet leave no seam, also at half a pixel (%#)', (boxesOf) => {
  fc.assert(
    fc.property(fc.integer({ min: 600, max: 2000 }), fc.integer({ min: 2, max: 600 }), (width, count) => {
      const step = width / count;
      const boxes = boxesOf((painter) => range(count).map((cell) => painter.rect(200 + cell * step, 0, step, 5, '#000000')));
      expect([...boxes.map(([left]) => left), 200 + width]).toEqual([200, ...boxes.map(([, right]) => right)]);
    }),
    { seed: 1, numRuns: 300 },
  );
});
