import type { TimeRange } from '../../../../shared/base/axis';
import { ParquetFile } from '../../codecs/parquet/file';
import { Curve } from '../../store/curve';

const ROWS_IN_A_GROUP = 50_000;

/** Writes `curve`, `time` and `value`. A value of NaN ends a curve, and the first row is of none. */
export function writeSamples(path: string, curves: Curve[], range: TimeRange | null | undefined): void {
  const { fromNs, toNs } = range ?? { fromNs: -Infinity, toNs: Infinity };
  const file = new ParquetFile(path);
  let held = [[-1], [NaN], [NaN]];
  const flush = (): void => {
    const [curve, time, value] = held.map((values) => Float64Array.from(values));
    if (curve.length)
      file.add(curve.length, {
        curve: { type: 'int32', values: curve },
        time: { type: 'double', values: time },
        value: { type: 'double', values: value },
      });
    held = [[], [], []];
  };
  for (const [index, samples] of curves.entries()) {
    const add = (time: number, value: number): void => {
      for (const [column, entry] of [index, time, value].entries()) held[column].push(entry);
      if (held[0].length >= ROWS_IN_A_GROUP) flush();
    };
    let endNs = NaN;
    samples.walk(
      fromNs,
      toNs,
      () => false,
      (from, to, value) => {
        if (from > endNs) add(endNs, NaN);
        add(Math.max(from, fromNs), value);
        endNs = Math.min(to, toNs);
      },
    );
    if (!Number.isNaN(endNs)) add(endNs, NaN);
  }
  flush();
  file.close();
}
