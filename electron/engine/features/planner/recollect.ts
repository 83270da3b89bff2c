import { groups } from 'd3-array';
import { listed } from '../../../../shared/base/text';
import type { Recollection, RecollectQuery } from '../../../../shared/contract/planner';
import { ACCUMULATOR } from '../../../../shared/counters/names';
import { problemStates } from '../../../../shared/counters/states';
import { LEFT_OUT, programOf } from '../../../../shared/model/commandOutline';
import { alternativeFor, extraDefinition } from '../../capture/counters/alternatives';
import { explain } from '../../capture/counters/causes';
import type { Coverage } from '../../capture/counters/coverage';
import type { Context } from '../../query/context';
import { coveragesOf } from '../counters/matrix';

function whatToAsk(coverage: Coverage, name: string): { ask: string[]; why?: string } {
  const { catalogue, agent } = coverage;
  const why = explain(coverage, name);
  if (why?.recurs) return { ask: why.instead ?? [], why: why.cause };
  if (agent.arch === null || !catalogue.baseOf(agent.arch)) return { ask: [name] };
  // The older profilers have definitions of their own, so what they did not reject can be asked for again.
  const isTaken =
    coverage.state(name) !== 'rejected' && (coverage.outcomes.get(name)?.pass.profiler ?? 'rocprofv3') !== 'rocprofv3';
  if (isTaken || catalogue.find(name, agent.arch) || extraDefinition(catalogue, name, agent.arch)) return { ask: [name] };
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
  const counters = [...new Set(choices.flatMap(({ ask }) => ask))].filter((name) => !coverage.totals.has(name));
  const passes = [...new Set(absent.flatMap((name) => coverage.outcomes.get(name)?.pass ?? []))];
  const command = passes.find((pass) => pass.command)?.command;
  const program = command && programOf(command);
  if (program?.includes(LEFT_OUT))
    notes.push(`Words of the command that could be secrets are left out (${LEFT_OUT}). Put them back.`);
  const accepted = passes.filter(({ failure }) => failure?.kind !== 'over-limit');
  return {
    arch: coverage.agent.arch ?? '',
    profiler: passes.find((pass) => pass.profiler)?.profiler,
    program,
    earlierPasses: accepted.map(({ requested }) => [...requested.keys()].filter((name) => coverage.state(name) !== 'rejected')),
    counters,
    notes,
  };
}
