import type {
  CounterMatrix,
  CountersQuery,
  CounterState,
  CounterTotals,
  MatrixColumn,
} from '../../../../shared/contract/counters';
import { compareText } from '../../../../shared/model/text';
import type { Process } from '../../capture/model';
import { runsOf, type Context } from '../context';
import { bundledCatalogue as catalogue } from './catalogue';

function stateOf(name: string, arch: string | null, totals: CounterTotals | null): CounterState {
  if (totals) return totals.min === 0 && totals.max === 0 ? 'zero' : 'collected';
  if (arch === null || !catalogue.knows(arch)) return 'unknown';
  return catalogue.definition(name, arch) ? 'available' : 'unsupported';
}

/** By agent id, then by counter. */
function totalsOf({ capture }: Context, processes: Process[]): Map<string | undefined, Map<string, CounterTotals>> {
  const byAgent = new Map<string | undefined, Map<string, CounterTotals>>();
  for (const process of processes) {
    for (const { track, stored } of process.counters) {
      const id = capture.agents.gpu(process, track.stored.agent)?.id;
      const byName = byAgent.get(id) ?? new Map<string, CounterTotals>();
      const { dispatches, sum, min, max } = byName.get(stored.name) ?? { dispatches: 0, sum: 0, min: Infinity, max: -Infinity };
      byName.set(stored.name, {
        dispatches: dispatches + stored.dispatches,
        sum: sum + stored.sum,
        min: Math.min(min, stored.min),
        max: Math.max(max, stored.max),
      });
      byAgent.set(id, byName);
    }
  }
  return byAgent;
}

export function counters(context: Context, { run, archs }: CountersQuery): CounterMatrix {
  const { capture } = context;
  const processes = run === undefined ? capture.processes : runsOf(context, run).flatMap((one) => one.processes);
  const totals = totalsOf(context, processes);
  const worked = new Set(
    processes.flatMap((process) => process.tracks.map(({ stored }) => capture.agents.gpu(process, stored.agent))),
  );
  const columns: MatrixColumn[] = [
    ...capture.agents.of(processes).map((agent): MatrixColumn => ({ ...agent, source: 'capture', worked: worked.has(agent) })),
    ...[...new Set(archs)].map((arch): MatrixColumn => ({
      id: arch,
      host: null,
      nodeId: null,
      arch,
      name: null,
      label: `${arch} · catalogue`,
      source: 'catalogue',
      worked: false,
    })),
  ];
  const shownArchs = new Set(columns.flatMap(({ arch }) => arch ?? []));
  const names = new Set([
    ...[...shownArchs].flatMap((arch) => catalogue.namesOf(arch)),
    ...[...totals.values()].flatMap((byName) => [...byName.keys()]),
  ]);
  const rows = [...names].toSorted(compareText).map((name) => {
    const cells = columns.map(({ id }) => totals.get(id)?.get(name) ?? null);
    return {
      name,
      block: catalogue.blockOf(name),
      totals: cells,
      states: columns.map(({ arch }, column) => stateOf(name, arch, cells[column])),
    };
  });
  return { columns, rows, catalogue: catalogue.version };
}
