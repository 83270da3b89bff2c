import { resolve } from 'node:path';
import { Command, Option } from 'commander';
import { plural } from '../../../shared/base/text';
import { exportFormats, sidePath, type ExportFormat } from '../../../shared/contract/export';
import { addRangeOptions, closedRange, type RangeOptions } from '../common/offsets';
import { exitStatus, print, printDiagnostics, printJson, UsageError, warn } from '../common/output';
import { addCaptureOptions, describeChoice, withCapture, type CaptureOptions } from '../common/withCapture';

interface Options extends CaptureOptions, RangeOptions {
  output: string;
  format: ExportFormat;
}

function act(paths: string[], options: Options): Promise<void> {
  return withCapture(paths, options, async (opened) => {
    const { engine, state, shown } = opened;
    const range = closedRange(options, shown?.unit === 'cycles');
    const path = resolve(options.output);
    const reply = shown && (await engine.request('exportEvents', { run: shown.key, format: options.format, path, range }));
    if (!shown || !reply) {
      process.exitCode = exitStatus.nothingReadable;
      warn('There are no events, so nothing was exported.');
      return options.json ? printJson({ file: null }, state.diagnostics) : printDiagnostics(state.diagnostics);
    }
    if ('refusal' in reply) throw new UsageError(reply.refusal);
    const beside = reply.beside.map((table) => sidePath(path, options.format, table));
    if (options.json) return printJson({ file: path, run: shown.id, ...reply, beside }, state.diagnostics);
    print(`Wrote ${plural(reply.events, 'event')}${describeChoice(opened)} to ${path}.`);
    print(...reply.beside.map((table, index) => `Its ${table} are in ${beside[index]}.`));
    if (reply.leftOut)
      print(`${plural(reply.leftOut, 'event')} without times did not fit this format; CSV and Parquet hold them.`);
    printDiagnostics(state.diagnostics);
  });
}

export const exportCommand: Command = addRangeOptions(addCaptureOptions(new Command('export')))
  .description('the events of the newest run, for other tools')
  .argument('<PATH...>', 'folders, files or archives')
  .addOption(
    new Option('--format <FORMAT>', 'chrome opens in Perfetto').choices(Object.keys(exportFormats)).makeOptionMandatory(),
  )
  .requiredOption('-o, --output <FILE>', 'the file to write')
  .action(act);
