import Papa from 'papaparse';
import { markdownText } from '../base/markdown';
import { listed, plural, printable } from '../base/text';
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

export function problemsMarkdown(problems: MatrixView['problems']): string[] {
  return problems.map(
    ({ state, names, cause, remedy }) =>
      `- **${plural(names.length, 'counter')} ${state}** (${markdownText(listed(names))}). ${markdownText(`${cause} ${remedy}`)}`,
  );
}

/** The problems, then the table as it is shown. */
export function matrixMarkdown({ columns, lines, problems }: MatrixView): string {
  const row = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  const causes = problemsMarkdown(problems);
  const body = lines.map((line) =>
    row(
      line.type === 'heading'
        ? [`**${markdownText(line.title)}**`, ...columns.map(() => '')]
        : [markdownText(line.name), ...line.cells.map(cellText)],
    ),
  );
  return [
    ...causes,
    ...(causes.length ? [''] : []),
    row(['Counter', ...columns.map(({ label }) => markdownText(label))]),
    row(['---', ...columns.map(() => '---')]),
    ...body,
    '',
  ].join('\n');
}
