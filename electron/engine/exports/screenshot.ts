import type { CountersPicture, ScreenshotQuery, ScreenshotReply } from '../../../shared/contract/screenshot';
import { chooseMatrix, defaultMatrixChoices, headlineArchs } from '../../../shared/counters/matrixView';
import { CanvasPainter } from '../../../shared/draw/canvasPainter';
import { matrixSheet } from '../../../shared/draw/matrixSheet';
import type { Sheet } from '../../../shared/draw/sheet';
import { SvgPainter } from '../../../shared/draw/svgPainter';
import { themes } from '../../../shared/draw/theme';
import type { Run } from '../capture/model';
import { runsOf, type Context } from '../queries/context';
import { counters } from '../queries/counters/matrix';
import { loadTypesetter } from './fonts';
import { gatherTimeline } from './timelineSheet';

/** Names the capture, and whatever about its state the reader of a bug report must know. */
function titleOf({ capture }: Context, run: Run | undefined): string {
  const problems = capture.diagnostics.filter(({ severity }) => severity !== 'info').length;
  const parts = [
    capture.title || 'Counter catalogue',
    run?.engine && run.info.name,
    run && !run.engine && capture.runs.length > 1 && `run ${run.info.id} of ${capture.runs.length} (${run.info.name})`,
    capture.synthetic && 'synthetic data',
    capture.provisional && 'provisional: only the first events',
    problems > 0 && `${problems} ${problems > 1 ? 'problems' : 'problem'} in the capture`,
  ];
  return parts.filter(Boolean).join(' · ');
}

function gatherMatrix(context: Context, query: ScreenshotQuery, picture: CountersPicture, title: string): Sheet {
  const matrix = counters(context, { run: query.run, archs: headlineArchs });
  const choices = { ...defaultMatrixChoices(matrix), ...picture.choices };
  return matrixSheet({
    view: chooseMatrix(matrix, choices),
    choices,

    title,
    width: query.width,
    height: query.height,
  });
}

/** The window and the command line both get their pictures here. */
export async function screenshot(context: Context, query: ScreenshotQuery, assetFolder: string): Promise<ScreenshotReply> {
  const run = query.run === undefined ? undefined : runsOf(context, query.run)[0];
  const title = titleOf(context, run);
  const { content } = query;
  let sheet: Sheet | string = 'There are no events, so there is no timeline to draw.';
  if (content.view === 'counters') sheet = gatherMatrix(context, query, content, title);
  else if (run) sheet = await gatherTimeline({ ...context, run }, query, content, title);
  if (typeof sheet === 'string') return { refusal: sheet };

  const { createCanvas, fontFaceCss } = await loadTypesetter(assetFolder);
  const { width, height, rowsLeftOut } = sheet;
  const scale = query.format === 'png' ? query.scale : 1;
  const canvas = query.format === 'png' ? createCanvas(width * scale, height * scale) : createCanvas(1, 1);
  const painter = new CanvasPainter(canvas.getContext('2d'), scale);
  const svg = query.format === 'svg' ? new SvgPainter(painter) : undefined;
  sheet.draw(svg ?? painter, themes[query.theme]);
  const bytes = svg ? Buffer.from(svg.document(width, height, fontFaceCss)) : await canvas.encode('png');
  return { bytes: new Uint8Array(bytes), width: width * scale, height: height * scale, rowsLeftOut };
}
