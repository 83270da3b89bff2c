import type { CurveSink } from '../common/sink';

/** rocprof-sys names a curve's GPU by its index, and a kernel's by its node. Only the kernels' tracks tie the two together. */
export class GpuCurves {
  /** For each GPU that worked, its index, if a track has given it. */
  private readonly working = new Map<string, number | undefined>();
  private readonly curves = new Map<number, string>();

  addWork(agent: string | undefined, index: number | undefined): void {
    if (agent) this.working.set(agent, index ?? this.working.get(agent));
  }

  addCurve(curve: number, agent: string | undefined): void {
    if (agent?.startsWith('GPU ')) this.curves.set(curve, agent);
  }

  finish(sink: CurveSink): void {
    const { working, curves } = this;
    const byIndex = new Map([...working].map(([agent, index]) => [`GPU ${index}`, agent]));
    const [only] = working.size === 1 && new Set(curves.values()).size === 1 ? working.keys() : [];
    for (const [curve, given] of curves) sink.amend(curve, { agent: byIndex.get(given) ?? only ?? given });
  }
}
