import { groups } from 'd3-array';
import { problemStates } from '../../../../shared/contract/counters';
import type { Recollection, RecollectQuery } from '../../../../shared/contract/plan';
import { ACCUMULATOR } from '../../../../shared/counters/names';
import { listed } from '../../../../shared/model/text';
import { alternativeFor, extraDefinition } from '../../counters/alternatives';
import { explain } from '../../counters/causes';
import type { Coverage } from '../../counters/coverage';
import type { Context } from '../context';
import { coveragesOf } from '../counters/matrix';

function whatToAsk(coverage: Coverage, name: string): { ask: string[]; why?: string } {
  const { catalogue, agent } = coverage;
  const why = explain(coverage, name);
  if (why?.recurs) return { ask: why.instead ?? [], why: why.cause };
  if (agent.arch === null || catalogue.find(name, agent.arch) || extraDefinition(catalogue, name, agent.arch))
    return { ask: [name] };
  const { instead = [], cause } = alternativeFor(catalogue, name, agent.arch);
  return { ask: instead, why: cause };
}

export function recollect(context: Context, { run, agent }: RecollectQuery): Recollection | null {
  const coverage = coveragesOf(context, { run, archs: [] }).find((one) => one.agent.id === agent);
  if (!coverage) return null;
  // The bare accumulator is requested along with the name of what it sums.
  const absent = [...coverage.outcomes.keys()].filter(
    (name) => name !== ACCUMULATOR && problemStates.includes(coverage.state(name)),
  );
  const choices = absent.map((name) => ({ name, ...whatToAsk(coverage, name) }));
  const notes = groups(
    choices.filter(({ why }) => why),
    ({ why }) => why,
  ).map(([why, same]) => {
    const instead = [...new Set(same.flatMap(({ ask }) => ask))];
    return `Left out, since it would fail again: ${listed(
      same.map(({ name }) => name),
      3,
    )}. ${why}${instead.length ? ` Added instead: ${listed(instead, 3)}.` : ''}`;
  });
  return { counters: [...new Set(choices.flatMap(({ ask }) => ask))].filter((name) => !coverage.totals.has(name)), notes };
}
