import { Command } from 'commander';
import { counterStates, type CounterMatrix } from '../../../shared/contract/counters';
import { cellText, chooseMatrix, hasValues, headlineArchs } from '../../../shared/counters/matrixView';
import { formatCount } from '../../../shared/model/text';
import { print, printDiagnostics, printJson, table } from '../output';
import { addCaptureOptions, withCapture, type CaptureOptions } from '../withCapture';

interface Options extends CaptureOptions {
  arch?: string[];
  all?: boolean;
}

function toJson({ columns, rows, catalogue }: CounterMatrix): object {
  const agents = columns.map(({ id, arch }, column) => ({
    id,
    arch,
    counters: Object.fromEntries(rows.map(({ name, states }) => [name, states[column]])),
  }));
  return { catalogue, agents };
}

function printMatrix(matrix: CounterMatrix, { all, arch }: Options): void {
  const wholeCatalogue = all === true || arch !== undefined || !hasValues(matrix);
  const { columns, lines, stateCounts } = chooseMatrix(matrix, {
    wholeCatalogue,
    idleGpus: all === true,
    search: '',
    states: [],
  });
  const rows = lines.flatMap((line) => {
    if (line.type === 'block') return [];
    return [
      [
        line.block,
        line.name,
        ...line.states.map((state, column) =>
          state === 'collected' ? `collected ${cellText(state, line.totals[column])}` : state,
        ),
      ],
    ];
  });
  print(
    `Counter definitions: ${matrix.catalogue}`,
    '',
    ...table([['block', 'counter', ...columns.map(({ label }) => label)], ...rows]),
    '',
  );
  print(
    counterStates
      .filter((state) => stateCounts[state])
      .map((state) => `${formatCount(stateCounts[state])} ${state}`)
      .join(', ') || 'No counters.',
  );
  if (hasValues(matrix)) print(`Values are means per dispatch.${all ? '' : ' --all lists the whole catalogue and idle GPUs.'}`);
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
  .description('which counters exist on each GPU, and which came back')
  .argument('[PATH...]', 'folders or files; without any, the catalogue alone')
  .option('--arch <A,B>', 'add a column from the catalogue for each architecture', parseArchs)
  .option('--all', 'in the table, also list idle GPUs and counters that were not collected')
  .action((paths: string[], options: Options) =>
    withCapture(paths, options, async ({ engine, state, run }) => {
      const matrix = await engine.request('counters', {
        run: run?.key,
        archs: options.arch ?? (paths.length ? [] : headlineArchs),
      });
      if (options.json) return printJson(toJson(matrix), state.diagnostics);
      printMatrix(matrix, options);
      printDiagnostics(state.diagnostics);
    }),
  );
