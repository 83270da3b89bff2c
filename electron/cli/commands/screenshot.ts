import { writeFile } from 'node:fs/promises';
import { extname, resolve } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { pictureLimits, type ScreenshotQuery } from '../../../shared/contract/screenshot';
import { errorText } from '../../../shared/model/diagnostics';
import { plural } from '../../../shared/model/text';
import { parseOffset } from '../../../shared/time/format';
import { exitStatus, print, printDiagnostics, printJson, UsageError, warn } from '../output';
import { addCaptureOptions, withCapture, type CaptureOptions } from '../withCapture';

interface Offset {
  value: number;
  isCycles: boolean;
}

interface Options extends CaptureOptions {
  output: { path: string; format: ScreenshotQuery['format'] };
  view: 'timeline' | 'counters' | 'waves';
  from?: Offset;
  to?: Offset;
  size?: { width: number; height: number };
  scale: '1' | '2';
  theme: ScreenshotQuery['theme'];
  foldGaps?: boolean;
}

function parseOutput(path: string): Options['output'] {
  const format = extname(path).slice(1).toLowerCase();
  if (format !== 'png' && format !== 'svg') throw new InvalidArgumentError('The name must end in .png or .svg.');
  return { path: resolve(path), format };
}

function parseTime(text: string): Offset {
  const cycles = /^(\d+)\s*cycles$/.exec(text.trim());
  if (cycles) return { value: Number(cycles[1]), isCycles: true };
  const ns = parseOffset(text);
  if (ns === undefined)
    throw new InvalidArgumentError(
      'Give an offset from the start of the run with its unit (ns, us, ms, s, min, h or cycles), such as 1.5ms.',
    );
  return { value: ns, isCycles: false };
}

function parseSize(text: string): Options['size'] {
  const { leastWidth, leastHeight, mostPixels } = pictureLimits;
  const [width, height] = /^(\d+)[x×](\d+)$/i.exec(text)?.slice(1).map(Number) ?? [0, 0];
  if (width < leastWidth || height < leastHeight || Math.max(width, height) > mostPixels) {
    throw new InvalidArgumentError(`Give a size from ${leastWidth}x${leastHeight} to ${mostPixels}x${mostPixels}.`);
  }
  return { width, height };
}

async function run(paths: string[], options: Options): Promise<void> {
  const { output, view, from, to, size, theme, foldGaps } = options;
  const [fromNs, toNs] = [from?.value, to?.value];
  if (toNs !== undefined && toNs <= (fromNs ?? 0)) throw new UsageError('--to must be later than --from.');
  await withCapture(paths, options, async ({ engine, state, run: picked }) => {
    const shown = picked ?? state.runs.find(({ key }) => key === state.newestRun);
    const engines = state.traces.filter((trace) => !picked || trace.run === picked.key).flatMap((trace) => trace.engines);
    const traced = engines.find(({ waves }) => waves);
    if (view === 'waves' && !traced && state.recognised) throw new UsageError('The capture traces no waves.');
    const isCycles = view === 'waves' || shown?.unit === 'cycles';
    if ([from, to].some((offset) => offset?.value && offset.isCycles !== isCycles))
      throw new UsageError(
        isCycles ? 'This picture counts in cycles; give a range such as --from 2000cycles.' : 'Give the range in units of time.',
      );
    const content = view === 'counters' ? { view } : { view: 'timeline' as const, fromNs, toNs, foldGaps };
    const query: ScreenshotQuery = {
      run: view === 'waves' ? traced?.run : shown?.key,
      content,
      format: output.format,
      scale: options.scale === '2' ? 2 : 1,
      theme,
      ...size,
    };
    const picture = state.recognised
      ? await engine.request('screenshot', query)
      : { refusal: 'Nothing was readable, so there is no picture.' };
    if ('refusal' in picture) {
      if (state.recognised && shown?.spanNs) throw new UsageError(picture.refusal);
      process.exitCode = exitStatus.nothingReadable;
      warn(picture.refusal);
      return options.json ? printJson({ file: null }, state.diagnostics) : printDiagnostics(state.diagnostics);
    }
    await writeFile(output.path, picture.bytes).catch((error: unknown) => {
      throw new UsageError(`The picture cannot be written (${errorText(error)}). Choose a folder that exists and is writable.`);
    });
    const { width, height, rowsLeftOut } = picture;
    if (options.json)
      return printJson({ file: output.path, run: shown?.id ?? null, width, height, rowsLeftOut }, state.diagnostics);
    const which =
      shown && state.runs.length > 1
        ? ` of run ${shown.id} of ${state.runs.length}${picked ? '' : ', the newest; --run picks another'}`
        : '';
    print(`Wrote ${output.path} (${width}x${height})${which}.`);
    if (rowsLeftOut) print(`${plural(rowsLeftOut, 'row')} did not fit; give a taller --size.`);
    printDiagnostics(state.diagnostics);
  });
}

export const screenshotCommand: Command = addCaptureOptions(new Command('screenshot'))
  .description('a picture of the timeline, the counter matrix or the waves')
  .argument('<PATH...>', 'folders or files')
  .requiredOption('-o, --output <FILE>', 'a .png or .svg file', parseOutput)
  .addOption(new Option('--view <VIEW>', 'what to draw').choices(['timeline', 'counters', 'waves']).default('timeline'))
  .option('--from <T>', 'start of the range, such as 1.5ms', parseTime)
  .option('--to <T>', 'end of the range', parseTime)
  .option('--size <WxH>', 'size in pixels; by default what the content needs', parseSize)
  .addOption(new Option('--scale <N>', 'pixel density of a PNG').choices(['1', '2']).default('1'))
  .addOption(new Option('--theme <THEME>', 'colours').choices(['light', 'dark']).default('light'))
  .option('--fold-gaps', 'fold long idle gaps into marked breaks')
  .action(run);
