import { group } from 'd3-array';
import { LRUCache } from 'lru-cache';
import type { TimeRange } from '../../../../shared/base/axis';
import { compareText, formatCount } from '../../../../shared/base/text';
import type { Analysis, AnalysisQuery, AnalysisReply } from '../../../../shared/contract/analysis';
import { recordCommands } from '../../../../shared/model/recording';
import { hasTruePositions } from '../../capture/runs/model';
import { heldWithin } from '../../query/bands';
import { perRun, type RunContext } from '../../query/context';
import { COMMUNICATION, sweepWork, type Work } from '../../query/work';
import { workingGpus, type WorkingGpu } from '../../query/workingGpus';
import { findingsOf } from './findings';
import { headlineOf, headlineOfDurations } from './headline';
import { CollectiveTally } from './tallies/collectives';
import { FlameTally } from './tallies/flame';
import { describeGap } from './tallies/gapEvidence';
import { GapTally, gapTarget, type GpuGaps } from './tallies/gaps';
import { FamilyTally, GpuTally } from './tallies/gpuTime';
import { HealthTally, isSerialised } from './tallies/health';
import { LaunchTally } from './tallies/launchSeries';
import { launchShapes } from './tallies/launchShapes';
import { LISTED_STEPS, MOST_STEPS, StepTally, type StepMarker } from './tallies/steps';

async function analyse(
  context: RunContext,
  gpus: WorkingGpu[],
  range: TimeRange | undefined,
  step: string | undefined,
): Promise<Analysis> {
  const { run } = context;
  const isPlaced = hasTruePositions(run);
  const times = gpus.map((gpu) => new GpuTally(gpu));
  const launches = gpus.map((gpu) => new LaunchTally(gpu));
  const gaps = new GapTally(gpus.length);
  const steps = new StepTally(run, step);
  const collectives = await CollectiveTally.of(context);
  const families = new FamilyTally();
  const flame = new FlameTally();
  const health = new HealthTally();

  function addGap(fromNs: number, toNs: number, work: Work, marker: StepMarker | undefined): void {
    if (toNs <= fromNs || !isPlaced) return;
    for (const unrecorded of run.unrecorded) {
      if (unrecorded.fromNs >= toNs || unrecorded.toNs <= fromNs) continue;
      addGap(fromNs, unrecorded.fromNs, work, marker);
      return addGap(unrecorded.toNs, toNs, work, marker);
    }
    gaps.add(fromNs, toNs, work);
    steps.addGap(fromNs, toNs, work, marker);
  }

  const pastRange = gpus.map(() => false);
  function visit(work: Work): void {
    const time = times[work.gpu];
    const marker = steps.stepOf(work);
    const { toNs } = gpus[work.gpu].span;
    if (!pastRange[work.gpu] && work.start > time.freeFromNs) addGap(time.freeFromNs, Math.min(work.start, toNs), work, marker);
    pastRange[work.gpu] = work.start >= toNs;
    launches[work.gpu].add(work);
    health.add(work);
    if (!work.isInside) return;
    time.add(work);
    families.add(work);
    steps.add(work, marker);
    flame.add(work, marker);
    if (work.layer === COMMUNICATION) collectives.add(work);
  }

  const [shapes] = await Promise.all([
    launchShapes(
      context,
      gpus.flatMap(({ tracks }) => tracks),
      range,
    ),
    sweepWork(context, gpus, range, visit),
  ]);
  gaps.finish();

  const byLabel = (a: { agent: string }, b: { agent: string }): number => compareText(a.agent, b.agent);
  const gpuTimes = times
    .map((time, gpu) => time.result(context, gaps.byGpu[gpu].longest.top.map(({ item }) => gapTarget(item))[0]))
    .filter((_, gpu) => gpus[gpu].span.toNs >= gpus[gpu].span.fromNs)
    .toSorted(byLabel);
  const gapsOf = new Map(gpus.map(({ agent }, gpu) => [agent.id, gaps.byGpu[gpu]]));
  const shapesOf = group(shapes, ({ gpu }) => gpu.id);
  const evidence = gpuTimes.map((time) => ({
    context,
    time,
    gaps: gapsOf.get(time.agent) as GpuGaps,
    shapes: shapesOf.get(time.agent) ?? [],
  }));
  const stepRows = steps.result(context, gpus, range);
  const notes = health.result(context, range);
  if (steps.isCut || stepRows.length > LISTED_STEPS)
    notes.push({
      check: 'many-steps',
      text: steps.isCut
        ? `Over ${formatCount(MOST_STEPS)} markers look like steps, so some processes have none here. Name other markers as the steps.`
        : `The first ${formatCount(LISTED_STEPS)} of ${formatCount(stepRows.length)} rows of steps are listed. Select a range to see others.`,
    });
  const overview = {
    gpus: isPlaced ? gpuTimes : [],
    families: families.result(context),
    kernels: families.topKernels(context),
    causes: gaps.causes(),
  };
  return {
    headline: isPlaced ? headlineOf(overview, isSerialised(run)) : headlineOfDurations(overview),
    ...overview,
    gaps: gaps.all.top.map(({ item }) => describeGap(context, gpus, item)),
    gapCount: gaps.all.count,
    findings: findingsOf(run, evidence),
    steps: isPlaced ? stepRows.slice(0, LISTED_STEPS) : [],
    flame: flame.result(context),
    collectives: collectives.result(),
    launches: isPlaced ? launches.flatMap((tally) => tally.result()).toSorted(byLabel) : [],
    health: notes,
  };
}

/** The view asks again each time that the user comes back from the timeline. */
const recentOf = perRun(() => new LRUCache<string, Analysis>({ max: 4 }));

export async function analysis(context: RunContext, { range, step }: AnalysisQuery): Promise<AnalysisReply> {
  const held = heldWithin(context.run, range);
  const whole = held && { fromNs: Math.round(held.fromNs), toNs: Math.round(held.toNs) };
  const gpus = workingGpus(context.run, whole);
  if (context.run.info.unit === 'cycles') return { refusal: 'This run has only cycles, and no times to analyse.' };
  if (!gpus.some(({ tracks }) => tracks.some(({ stored }) => stored.totalNs)))
    return { refusal: `This run has no kernels or copies with a duration. Record them with: ${recordCommands.trace}` };
  const key = JSON.stringify([whole, step]);
  const recent = recentOf(context);
  const result = recent.get(key) ?? (await analyse(context, gpus, whole, step));
  recent.set(key, result);
  return result;
}
