import { noTotals } from '../../../../shared/model/instructions';
import { findHeader, type CsvHeader } from '../../codecs/csvHeader';
import type { Line } from '../../store/waveTrace';
import { columnLocator, readTable } from '../common/csvTable';
import type { Sink } from '../common/sink';
import type { Source } from '../common/source';

const locate = columnLocator({
  object: ['CodeObj'],
  address: ['Vaddr'],
  text: ['Instruction'],
  hits: ['Hitcount'],
  latency: ['Latency'],
  stall: ['Stall'],
  idle: ['Idle'],
  source: ['Source'],
});

function lacking(columns: string[]): string[] {
  return Object.entries(locate(columns)).flatMap(([field, column]) =>
    column < 0 && !['source', 'stall', 'idle'].includes(field) ? [field] : [],
  );
}

export function statisticsHeader(head: Buffer): CsvHeader | undefined {
  return findHeader(head, /vaddr/i, (columns) => !lacking(columns).length);
}

export function statisticsNearMiss(head: Buffer): string | undefined {
  const header = findHeader(head, /vaddr|hitcount/i, (columns) => lacking(columns).length <= 2);
  return header && `It looks like a thread trace’s statistics, but has no column for ${lacking(header.columns).join(', ')}.`;
}

/** AMD writes the name of a kernel as a comment above its first instruction. */
export function toLine(text: string, rest: Omit<Line, 'text' | 'isLabel'>): Line {
  const isLabel = text.trimStart().startsWith(';');
  return { ...rest, isLabel, text: text.trim().replace(/^;\s*/, '') };
}

export async function readStatistics(source: Source, sink: Sink): Promise<Line[]> {
  const header = statisticsHeader(source.head);
  const lines: Line[] = [];
  if (!header) return lines;
  const columns = { ...locate(header.columns), start: -1, end: -1 };
  await readTable(source, sink, { header, columns, textColumn: -1 }, (cells) => () => {
    const numbers = { ...noTotals(), object: 0, address: 0 };
    for (const field of Object.keys(numbers) as (keyof typeof numbers)[])
      if (columns[field] >= 0) numbers[field] = cells.required(field);
    if (!cells.fault)
      lines.push(toLine(cells.text('text'), { ...numbers, source: columns.source < 0 ? '' : cells.text('source') }));
  });
  // A spreadsheet may have sorted them by cost.
  return lines.toSorted((a, b) => a.object - b.object || a.address - b.address || Number(b.isLabel) - Number(a.isLabel));
}
