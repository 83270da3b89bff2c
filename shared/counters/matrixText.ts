import Papa from 'papaparse';
import { listed, plural, printable } from '../model/text';
import { cellText, type MatrixView } from './matrixView';

/** One row for each name, with a state and a mean for each GPU. No cell can start a spreadsheet formula. */
export function matrixCsv({ columns, lines, passes }: MatrixView): string {
  const rows = new Map(lines.flatMap((line) => (line.type === 'counter' ? line.members : [])).map((row) => [row.name, row]));
  const fields = ['block', 'counter', 'passes', ...columns.flatMap(({ label }) => [`${label}: state`, `${label}: mean`])];
  const data = [...rows.values()].map(({ block, name, passes: indexes, states, totals }) => [
    printable(block),
    printable(name),
    printable(indexes.map((index) => passes[index].name).join('; ')),
    ...states.flatMap((state, column) => [state, totals[column] && totals[column].sum / totals[column].dispatches]),
  ]);
  return `${Papa.unparse({ fields: fields.map(printable), data }, { escapeFormulae: true, newline: '\n' })}\n`;
}

/** An underscore inside a word starts no emphasis, so names stay readable. */
function escaped(text: string): string {
  return printable(text).replace(/[\\`*[\]<>|&~#@!$]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])|:(?=\/\/)|(?<=www)\./g, '\\$&');
}

/** The problems, then the table as it is shown. */
export function matrixMarkdown({ columns, lines, problems }: MatrixView): string {
  const row = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  const causes = problems.map(
    ({ state, names, cause, remedy }) =>
      `- **${plural(names.length, 'counter')} ${state}** (${escaped(listed(names))}). ${escaped(`${cause} ${remedy}`)}`,
  );
  const body = lines.map((line) =>
    row(
      line.type === 'heading'
        ? [`**${escaped(line.title)}**`, ...columns.map(() => '')]
        : [escaped(line.name), ...line.cells.map(cellText)],
    ),
  );
  return [
    ...causes,
    ...(causes.length ? [''] : []),
    row(['Counter', ...columns.map(({ label }) => escaped(label))]),
    row(['---', ...columns.map(() => '---')]),
    ...body,
    '',
  ].join('\n');
}
