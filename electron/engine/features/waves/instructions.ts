import { max, range, sum } from 'd3-array';
import { cutEnd } from '../../../../shared/base/text';
import type { InstructionRow, Instructions, InstructionsQuery, LineRef } from '../../../../shared/contract/waves';
import { instructionClasses, type InstructionTotals } from '../../../../shared/model/instructions';
import { waveTraceKey } from '../../capture/runs/waveTraces';
import { readableName } from '../../codecs/demangle';
import type { Context } from '../../query/context';
import { addressOf } from '../../query/engineRun';
import type { Line } from '../../store/waveTrace';

const MOST_TEXT = 600;

function eachTotal(of: (column: keyof InstructionTotals) => number | undefined): InstructionTotals {
  return { hits: of('hits') ?? 0, latency: of('latency') ?? 0, stall: of('stall') ?? 0, idle: of('idle') ?? 0 };
}

export function instructions({ capture }: Context, query: InstructionsQuery): Instructions | null {
  const waveTrace = capture.waveTraces.find((one) => waveTraceKey(one) === query.waveTrace);
  if (!waveTrace) return null;
  const { lines, mix, hasText } = waveTrace.source.segment.waveDetail;
  const { column, descending } = query.sort;
  const inProgramOrder = (a: Line, b: Line): number =>
    a.object - b.object || a.address - b.address || Number(b.isLabel) - Number(a.isLabel);
  const compare = (a: Line, b: Line): number =>
    (descending ? -1 : 1) * (column === 'address' ? inProgramOrder(a, b) : a[column] - b[column]) || inProgramOrder(a, b);
  const order = range(lines.length)
    .filter((line) =>
      lines[line].isLabel
        ? column === 'address' && !descending
        : lines[line].hits || !query.executedOnly || line === query.selected,
    )
    .toSorted((a, b) => compare(lines[a], lines[b]));

  const toRef = (line: number): LineRef => ({ line, address: addressOf(lines[line]), text: cutEnd(lines[line].text, MOST_TEXT) });
  const toRow = (line: number): InstructionRow => {
    const { isLabel, text, source, type, waitsFor = [] } = lines[line];
    return {
      ...toRef(line),
      ...eachTotal((total) => lines[line][total]),
      isLabel,
      source: cutEnd(source || (isLabel ? readableName(text) : ''), MOST_TEXT),
      type: type === undefined ? null : instructionClasses[type],
      waitsFor: waitsFor.toSorted((a, b) => inProgramOrder(lines[a], lines[b])).map(toRef),
    };
  };
  const { selected } = query;
  const awaitedBy = (line: number): LineRef[] =>
    range(lines.length)
      .filter((wait) => lines[wait].waitsFor?.includes(line))
      .map(toRef);
  return {
    rowCount: order.length,
    rows: order.slice(query.offset, query.offset + query.limit).map(toRow),
    most: eachTotal((total) => max(lines, (line) => line[total])),
    total: eachTotal((total) => sum(lines.length ? lines : mix, (line) => line[total])),
    hasSource: lines.some(({ source, isLabel }) => source && !isLabel),
    hasText,
    selected:
      selected !== null && lines[selected]
        ? { ...toRow(selected), index: order.indexOf(selected), awaitedBy: awaitedBy(selected) }
        : null,
    mix: mix
      .map((totals, type) => ({ ...totals, type: instructionClasses[type] }))
      .filter(({ hits }) => hits)
      .toSorted((a, b) => b.hits - a.hits),
  };
}
