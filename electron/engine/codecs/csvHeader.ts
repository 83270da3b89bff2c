import Papa from 'papaparse';

const DELIMITERS = [',', ';', '\t', '|'];
const MOST_TITLE_LINES = 100;

export interface CsvHeader {
  /** As `columnKey` spells them. */
  columns: string[];
  /** As they are written. */
  titles: string[];
  delimiter: string;
  /** The byte that ends a line: LF, or CR in a file that has no LF. */
  newline: number;
  line: number;
  /** Where the rows begin. */
  endByte: number;
}

/** `Start_Timestamp`, `start timestamp` and `StartTimestamp` are one column. */
export function columnKey(title: string): string {
  return title.toLowerCase().replace(/[^a-z0-9]/g, '');
}

export function splitLine(text: string, delimiter: string): string[] {
  return Papa.parse<string[]>(text.replace(/[\r\n]+$/, ''), { delimiter, newline: '\n' }).data[0] ?? [];
}

/** The first line that `accepts` takes for a header, below any titles and empty rows. Only lines that match `hint` are split. */
export function findHeader(head: Buffer, hint: RegExp, accepts: (columns: string[]) => boolean): CsvHeader | undefined {
  // Not a text table, or not one whose separators are single bytes.
  if (head.subarray(0, 16).includes(0)) return undefined;
  const newline = head.includes(10) || !head.includes(13) ? 10 : 13;
  for (let line = 1, start = 0; line <= MOST_TITLE_LINES && start < head.length; line++) {
    const endByte = head.indexOf(newline, start) + 1 || head.length;
    const text = head.toString('utf8', start, endByte);
    for (const delimiter of (hint.test(text) ? DELIMITERS : []).filter((candidate) => text.includes(candidate))) {
      const titles = splitLine(text, delimiter).map((title) => title.trim().replaceAll('"', ''));
      const columns = titles.map(columnKey);
      if (accepts(columns)) return { columns, titles, delimiter, newline, line, endByte };
    }
    start = endByte;
  }
  return undefined;
}
