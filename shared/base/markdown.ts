import { printable } from './text';

/** Capture text that stays text. An underscore inside a word starts no emphasis, so names stay readable. */
export function markdownText(text: string): string {
  return printable(text).replace(/[\\`*[\]<>|&~#@!$]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])|:(?=\/\/)|(?<=www)\./g, '\\$&');
}

/** Each letter of `alignment` is `l` or `r`, for one column. */
export function markdownTable(head: string[], rows: string[][], alignment = ''): string[] {
  const line = (cells: string[]): string => `| ${head.map((_, column) => cells[column] ?? '').join(' | ')} |`;
  const rule = head.map((_, column) => (alignment[column] === 'r' ? '---:' : '---'));
  return [line(head.map(markdownText)), line(rule), ...rows.map((cells) => line(cells.map(markdownText)))];
}

/** Its fence is longer than any run of backticks inside. */
export function markdownCode(lines: string[]): string[] {
  const fence = '`'.repeat(Math.max(2, ...(lines.join().match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return [fence, ...lines.map(printable), fence];
}
