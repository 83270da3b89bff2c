import table from '../../../../assets/counters.json';
import { Catalogue, type CounterEntry, type Layer } from '../../../../shared/counters/catalogue';

function toEntries(counters: object): CounterEntry[] {
  return Object.entries(counters).map(([name, definitions]) => ({ name, definitions }));
}

export const bundledLayer: Layer = { source: table.version, complete: true, entries: toEntries(table.counters) };
export const bundledCatalogue: Catalogue = new Catalogue([bundledLayer]);

/** What rocprof-compute defines on top of ROCm. rocprofv3 knows these only through an `-E` file. */
export const knownExtras: Catalogue = new Catalogue([
  { source: 'rocprof-compute', complete: false, entries: toEntries(table.extras) },
]);
