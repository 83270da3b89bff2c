import type { Page } from '@playwright/test';
import { colourOf, themes } from '../../shared/draw/theme';

export interface Patch {
  count: number;
  left: number;
  right: number;
  top: number;
  bottom: number;
}

export function colourOfName(name: string): string {
  return themes.light.slices[colourOf(name)];
}

/** Where the tracks' canvas has exactly this colour, in page coordinates. */
export function patchOf(page: Page, colour: string): Promise<Patch> {
  return page.getByTestId('tracks').evaluate(
    (canvas: HTMLCanvasElement, wanted) => {
      const { data } = canvas.getContext('2d')!.getImageData(0, 0, canvas.width, canvas.height);
      const box = canvas.getBoundingClientRect();
      const patch = { count: 0, left: Infinity, right: -Infinity, top: Infinity, bottom: -Infinity };
      for (let pixel = 0; pixel < data.length / 4; pixel++) {
        if (((data[4 * pixel] << 16) | (data[4 * pixel + 1] << 8) | data[4 * pixel + 2]) !== wanted) continue;
        const x = box.left + (pixel % canvas.width) / devicePixelRatio;
        const y = box.top + Math.floor(pixel / canvas.width) / devicePixelRatio;
        patch.count++;
        patch.left = Math.min(patch.left, x);
        patch.right = Math.max(patch.right, x);
        patch.top = Math.min(patch.top, y);
        patch.bottom = Math.max(patch.bottom, y);
      }
      return patch;
    },
    Number.parseInt(colour.slice(1), 16),
  );
}
