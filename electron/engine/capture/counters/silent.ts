import { groups } from 'd3-array';
import { listed, plural } from '../../../../shared/base/text';
import { withoutSum } from '../../../../shared/counters/names';
import { toDiagnostic, type Diagnostic } from '../../../../shared/model/diagnostics';
import { Agents } from '../runs/agents';
import type { Process, SourceCounter } from '../runs/model';

// Counters that read 0 throughout, although any kernel that runs must move them.

/** Of each row, not all can be 0. The caches of RDNA are among them, since there a known setting silences them. */
const neverSilent: { names: string[]; archs?: RegExp }[] = [
  { names: ['SQ_WAVES'] },
  { names: ['SQ_WAVE_CYCLES'] },
  { names: ['SQ_BUSY_CYCLES'] },
  { names: ['SQ_INSTS'] },
  { names: ['GRBM_GUI_ACTIVE'] },
  { names: ['GRBM_COUNT'] },
  { names: ['SQ_INSTS_VALU'], archs: /^gfx1\d/ },
  { names: ['GL2C_HIT', 'GL2C_MISS'] },
  { names: ['GL2C_EA_RDREQ'] },
];

/** The counters that have no value but 0 in some processes. */
export function zeroCounters(counters: SourceCounter[]): Set<string> {
  const byName = groups(counters, ({ stored }) => stored.name);
  return new Set(byName.flatMap(([name, same]) => (same.every(({ stored }) => !stored.min && !stored.max) ? [name] : [])));
}

export function silentDiagnostics(processes: Process[], agents: Agents): Diagnostic[] {
  const counted = processes.flatMap((process) =>
    process.counters.map((counter) => ({ counter, arch: agents.gpu(process, counter.track.stored.agent)?.arch ?? '' })),
  );
  return groups(counted, ({ arch }) => arch).flatMap(([arch, own]) => {
    const zero = [...zeroCounters(own.map(({ counter }) => counter))];
    const isZero = (name: string): boolean => zero.some((one) => withoutSum(one) === name);
    const silent = neverSilent.flatMap(({ names, archs }) => ((archs?.test(arch) ?? true) && names.every(isZero) ? names : []));
    if (!silent.length) return [];
    const cause = `${listed(silent, 4)} read 0 in every dispatch, although kernels ran. So the ${plural(zero.length, 'counter')} that ${zero.length > 1 ? 'are' : 'is'} always 0 may not have counted at all.`;
    const remedy = /^gfx1\d/.test(arch)
      ? 'On RDNA, set the GPU’s performance level to profile_standard, and collect again.'
      : 'Collect them again, with no other profiler on the GPU.';
    return [toDiagnostic({ code: 'implausible-counter', count: zero.length, cause, remedy }, null)];
  });
}
