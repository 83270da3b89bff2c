import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FONT_FAMILY, fontFiles, weightFamily } from '../../../../shared/draw/painter';

type Canvas = typeof import('@napi-rs/canvas');

export interface Typesetter {
  createCanvas: Canvas['createCanvas'];
  /** Lets an SVG look the same on a machine that lacks the font. */
  fontFaceCss: string;
}

let loading: Promise<Typesetter> | undefined;

/** The canvas library, with the font that the window uses. */
export function loadTypesetter(assetFolder: string): Promise<Typesetter> {
  loading ??= import('@napi-rs/canvas').then(({ createCanvas, GlobalFonts }) => {
    const faces = fontFiles.map(({ file, weight }) => {
      const bytes = readFileSync(join(assetFolder, file));
      GlobalFonts.register(bytes, weightFamily(weight));
      return `@font-face{font-family:${FONT_FAMILY};font-weight:${weight};src:url(data:font/woff2;base64,${bytes.toString('base64')})}`;
    });
    return { createCanvas, fontFaceCss: faces.join('') };
  });
  return loading;
}
