import { Command, Option } from 'commander';
import Papa from 'papaparse';
import { formatCount, plural } from '../../../shared/base/text';
import { MOST_RESULT_ROWS, sqlViews } from '../../../shared/contract/sql';
import { print, printDiagnostics, printJson, table, UsageError, warn } from '../common/output';
import { addCaptureOptions, withCapture, type CaptureOptions } from '../common/withCapture';

const LISTED_ROWS = 1000;
const CELL_WIDTH = 100;

interface Options extends CaptureOptions {
  query: string;
  format?: 'csv';
}

export const sqlCommand: Command = addCaptureOptions(new Command('sql'))
  .description('read-only SQL over all runs of a capture')
  .argument('<PATH...>', 'folders, files or archives')
  .requiredOption('--query <SQL>', 'one SELECT, in DuckDB’s dialect')
  .addOption(new Option('--format <FORMAT>', 'instead of a table').choices(['csv']).conflicts('json'))
  .addHelpText(
    'after',
    `\nViews:\n${Object.entries(sqlViews)
      .map(([view, columns]) => `  ${view}: ${columns}`)
      .join('\n')}`,
  )
  .action((paths: string[], options: Options) =>
    withCapture(paths, options, async ({ engine, state, run }) => {
      const part =
        options.json || options.format ? { limit: MOST_RESULT_ROWS } : { limit: LISTED_ROWS, mostCharacters: CELL_WIDTH };
      const reply = await engine.request('sql', { run: run?.key, text: options.query, offset: 0, ...part });
      if ('refusal' in reply) throw new UsageError(reply.refusal);
      const { columns, rows, rowCount, truncated } = reply;
      const names = columns.map(({ name }) => name);
      if (truncated)
        warn(`Only the first ${formatCount(MOST_RESULT_ROWS)} rows are kept. Narrow the query, or use tracelane export.`);
      if (options.json) {
        const objects = rows.map((row) => Object.fromEntries(row.map((cell, column) => [names[column], cell])));
        return printJson(
          { columns: columns.map(({ name, type }) => ({ name, type })), rows: objects, truncated },
          state.diagnostics,
        );
      }
      if (options.format) {
        process.stdout.write(`${Papa.unparse([names, ...rows], { escapeFormulae: true, newline: '\n' })}\n`);
        return state.diagnostics.forEach(
          ({ severity, file, message }) => severity !== 'info' && warn(`${file ?? state.title}: ${message}`),
        );
      }
      print(
        ...table(
          [names, ...rows.map((row) => row.map((cell) => String(cell ?? 'NULL')))],
          columns.map(({ isNumeric }) => (isNumeric ? 'r' : 'l')).join(''),
        ),
        rowCount > rows.length
          ? `${formatCount(rows.length)} of ${plural(rowCount, 'row')}; --json and --format csv give all.`
          : plural(rowCount, 'row'),
      );
      printDiagnostics(state.diagnostics);
    }),
  );
