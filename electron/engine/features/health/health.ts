import type { Health, HealthQuery } from '../../../../shared/contract/health';
import { worstFirst, type Diagnostic } from '../../../../shared/model/diagnostics';
import { toDoubt } from '../../../../shared/present/health';
import type { Run } from '../../capture/runs/model';
import type { Context, RunContext } from '../../query/context';
import { analysis } from '../analysis/analysis';
import { counterDoubts } from '../metrics/counterDoubts';

/** The window, the commands and reports all list these after the problems of the files. */
export async function health(context: RunContext, { run, ofCounters }: HealthQuery): Promise<Health> {
  const analysed = ofCounters || context.run.engine ? undefined : await analysis(context, { run });
  return {
    doubts: [...(analysed?.health ?? []).map(toDoubt), ...(await counterDoubts(context))],
    hasHoles: analysed !== undefined && 'holes' in analysed && analysed.holes.length > 0,
  };
}

/** All that doubts a run: the problems of the capture's files, and those of its recording. */
export async function allProblems(context: Context, run: Run | undefined): Promise<Diagnostic[]> {
  const { doubts = [] } = run ? await health({ ...context, run }, { run: run.info.key }) : {};
  return worstFirst([...context.capture.diagnostics, ...doubts]);
}
