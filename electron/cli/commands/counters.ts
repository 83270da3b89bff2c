import { Command, Option } from 'commander';
import { formatCount, plural } from '../../../shared/base/text';
import type { CounterMatrix } from '../../../shared/contract/counters';
import { counterStates } from '../../../shared/counters/states';
import { matrixCsv, matrixMarkdown } from '../../../shared/present/matrixText';
import { cellText, chooseMatrix, defaultMatrixChoices, hasValues, type MatrixView } from '../../../shared/present/matrixView';
import { print, printDiagnostics, printJson, printLogs, table } from '../common/output';
import { addCaptureOptions, problemsOf, withCapture, type CaptureOptions } from '../common/withCapture';

interface Options extends CaptureOptions {
  arch?: string[];
  all?: boolean;
  problems?: boolean;
  format?: 'csv' | 'markdown';
}

function toJson({ columns, rows, catalogue, passes, problems }: CounterMatrix): object {
  const agents = columns.map(({ id, arch, definitions }, column) => ({
    id,
    arch,
    definitions,
    counters: Object.fromEntries(rows.map(({ name, states }) => [name, states[column]])),
    accepted: rows.filter(({ accepted }) => accepted[column]).map(({ name }) => name),
  }));
  const listedPasses = passes.map(({ name, status, place, command, failure }, index) => ({
    name,
    status,
    place,
    command,
    failure,
    counters: rows.filter((row) => row.passes.includes(index)).map((row) => row.name),
  }));
  return { catalogue, agents, passes: listedPasses, problems };
}

function printMatrix(matrix: CounterMatrix, { columns, lines, stateCounts }: MatrixView, all: boolean): void {
  const rows = lines.flatMap((line) => (line.type === 'counter' ? [[line.block, line.name, ...line.cells.map(cellText)]] : []));
  const sources = new Set(columns.flatMap(({ definitions }) => definitions ?? []));
  const counts = counterStates
    .filter((state) => stateCounts[state])
    .map((state) => `${formatCount(stateCounts[state])} ${state}`);
  if (rows.length)
    print(
      `Counter definitions: ${[...sources].join('; ') || 'none for this GPU'}`,
      '',
      ...table([['block', 'counter', ...columns.map(({ label }) => label)], ...rows]),
      '',
    );
  print(counts.join(', ') || 'No counters.');
  if (hasValues(matrix)) print(`Values are means per dispatch.${all ? '' : ' --all lists the whole catalogue and idle GPUs.'}`);
  if (!matrix.passes.some(({ place }) => place)) return;
  print(
    '',
    'Passes',
    ...table(
      matrix.passes.map(({ name, requestedCount, status, command }) => [
        name,
        plural(requestedCount, 'counter'),
        status,
        command ?? '',
      ]),
    ),
  );
}

function parseArchs(text: string, earlier: string[] = []): string[] {
  return [
    ...earlier,
    ...text
      .toLowerCase()
      .split(/[\s,]+/)
      .filter(Boolean),
  ];
}

export const countersCommand: Command = addCaptureOptions(new Command('counters'))
  .description('which counters exist on each GPU, which came back, and why not')
  .argument('[PATH...]', 'folders or files; without any, the catalogue alone')
  .option('--arch <A,B>', 'add a column from the catalogue for each architecture', parseArchs)
  .option('--all', 'in the table, also list idle GPUs and counters that were not requested')
  .option('--problems', 'in the table, list only counters that were requested and did not come back')
  .addOption(new Option('--format <FORMAT>', 'print the table in another form').choices(['csv', 'markdown']).conflicts('json'))
  .action((paths: string[], options: Options) =>
    withCapture(paths, options, async (opened) => {
      const { engine, state, run } = opened;
      const diagnostics = await problemsOf(opened, run ? [run] : state.runs, { ofCounters: true });
      const { arch, all = false, problems = false, format } = options;
      const matrix = await engine.request('counters', { run: run?.key, archs: arch ?? [] });
      if (options.json) return printJson({ ...toJson(matrix), logs: state.logs }, diagnostics);
      const defaults = defaultMatrixChoices(matrix);
      const view = chooseMatrix(matrix, {
        ...defaults,
        wholeCatalogue: defaults.wholeCatalogue || all || arch !== undefined,
        idleGpus: all,
        problemsOnly: problems,
      });
      if (format) return void process.stdout.write(format === 'csv' ? matrixCsv(view) : matrixMarkdown(view));
      printMatrix(matrix, view, all);
      printLogs(state.logs);
      printDiagnostics(diagnostics);
    }),
  );
