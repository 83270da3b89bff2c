import type { ManualOffset } from '../../../shared/model/clocks';
import { errorText } from '../../../shared/model/diagnostics';
import type { Capture } from '../capture/capture';
import type { Estimates, Offsets } from '../capture/runs/clocks';
import type { Run } from '../capture/runs/model';
import { hashOf } from '../codecs/hash';
import type { Cache } from '../store/cache';
import type { Stored } from '../store/manifest';

export type Estimator = (capture: Capture, run: Run, signal: AbortSignal) => Promise<Estimates>;

function identityOf({ rules }: Capture, { clocks }: Run): string {
  const kernelFiles = clocks.map(({ info, counted }) => [
    info.host,
    counted.map(({ tracks }) => tracks.flatMap(({ stored, source }) => (stored.kind === 'kernel' ? [source.segment.key] : []))),
  ]);
  return hashOf('clocks', kernelFiles, rules);
}

/** The offsets of each run's hosts, by the run's key. An estimate stays in use until the one for newer files is ready. */
export class Alignment {
  readonly manual = new Map<string, ManualOffset[]>();
  private readonly estimates = new Map<string, Estimates & { identity: string }>();
  private readonly cache: Cache;
  private readonly estimate?: Estimator;

  constructor(cache: Cache, estimate: Estimator | undefined) {
    this.cache = cache;
    this.estimate = estimate;
  }

  offsetsOf(run: string): Offsets {
    return { links: [], reasons: [], ...this.estimates.get(run), manual: this.manual.get(run) ?? [] };
  }

  dueRuns(capture: Capture): Run[] {
    if (capture.provisional || !this.estimate) return [];
    return capture.runs.filter(
      (run) => run.clocks.length > 1 && !run.isReport && this.estimates.get(run.info.key)?.identity !== identityOf(capture, run),
    );
  }

  /** Has every run estimated again, as after the cache was repaired. */
  invalidate(): void {
    for (const estimates of this.estimates.values()) estimates.identity = '';
  }

  async update(capture: Capture, signal: AbortSignal): Promise<void> {
    for (const run of this.dueRuns(capture)) {
      const identity = identityOf(capture, run);
      const found = await this.find(capture, run, identity, signal).catch((error: unknown): Estimates => ({
        links: [],
        reasons: run.clocks.map(({ info }) => [info.host, `its collectives could not be read (${errorText(error)})`]),
      }));
      this.estimates.set(run.info.key, { ...found, identity });
    }
  }

  private async find(capture: Capture, run: Run, identity: string, signal: AbortSignal): Promise<Estimates> {
    const key = this.cache.keyOf(identity);
    const kept = await this.cache.load<Estimates & Stored>(key);
    if (kept) return kept;
    const found = await (this.estimate as Estimator)(capture, run, signal);
    // If the cache has no room, it is estimated again next time.
    if (found.links.length) await this.cache.make<Estimates & Stored>(key, async () => found).catch(() => {});
    return found;
  }
}
