import { sum } from 'd3-array';
import pLimit from 'p-limit';
import type { CaptureState, Shard } from '../../../shared/contract/capture';
import type { EngineEvents } from '../../../shared/contract/engine';
import type { ManualOffset } from '../../../shared/model/clocks';
import type { Grouping } from '../../../shared/model/grouping';
import type { NameRule } from '../../../shared/model/nameRules';
import { assembleCapture, type Capture } from '../capture/capture';
import { RunKeys } from '../capture/runs/buildRun';
import type { Offsets } from '../capture/runs/clocks';
import type { ImportPool } from '../import/pool';
import type { ImportServices } from '../import/trackedFile';
import { Watcher } from '../sources/watcher';
import type { Cache } from '../store/cache';
import { Alignment, type Estimator } from './alignment';
import { CacheClaims } from './cacheClaims';
import { SourceFiles } from './sourceFiles';
import { stateOf } from './state';

const PUBLISH_DELAY_MS = 40;
const SMALL_CAPTURE = { bytes: 16 << 20, ms: 1500 };
const MANY_FILES = 64;

export interface SessionOptions {
  cache: Cache;
  pool: ImportPool;
  /** A session with a listener is live: it watches, and shows files as they are read. */
  listener?: EngineEvents;
  /** Begins the key of each of its runs. */
  runPrefix?: string;
  runKeys?: string[];
  shard?: Shard;
  grouping?: Grouping;
  rules?: NameRule[];
  /** Without it, hosts stay unaligned. */
  estimate?: Estimator;
}

let lastRevision = 0;

/** Puts a capture together again whenever its files have changed, and tells the listener. */
export class Session {
  capture: Capture;
  readonly paths: string[];
  readonly options: SessionOptions;
  readonly files: SourceFiles;
  readonly claims: CacheClaims;
  private readonly runKeys: RunKeys;
  private readonly watcher?: Watcher;
  private readonly firstReading: Promise<void>;
  private readonly closing = new AbortController();
  private readonly alignment: Alignment;
  private aligning?: Promise<void>;
  private revision = ++lastRevision;
  private repairing?: Promise<boolean>;
  private publishTimer?: NodeJS.Timeout;
  private publishDelayMs = PUBLISH_DELAY_MS;
  private assembledFiles = 0;
  private stale = false;
  private readonly openedAt = Date.now();
  private isSettled = false;
  /** Whether the hosts of the first reading have been aligned too. */
  private isAligned = false;

  constructor(paths: string[], options: SessionOptions) {
    this.paths = paths;
    this.options = options;
    const { cache, pool, listener, runPrefix, runKeys, estimate } = options;
    this.runKeys = new RunKeys(runPrefix, runKeys);
    this.alignment = new Alignment(cache, estimate);
    const services: ImportServices = {
      cache,
      pool,
      fileCalls: pLimit(2),
      previews: listener !== undefined,
      changed: (what) => this.changed(what),
      retire: (key) => this.claims.retire(key),
    };
    this.files = new SourceFiles(paths, services, options.shard);
    this.claims = new CacheClaims(cache, this.files, () => this.changed('outcome'));
    this.capture = this.assemble();
    if (listener && paths.length) this.watcher = new Watcher(() => this.scan());
    this.firstReading = this.readAll();
  }

  async settled(): Promise<CaptureState> {
    await this.firstReading;
    while (this.aligning) await this.aligning;
    return this.state();
  }

  state(): CaptureState {
    const { revision, files, isAligned } = this;
    return { ...stateOf(this.capture), revision, fileCount: files.count, settled: isAligned, cancelled: files.isCancelled };
  }

  /** Has the listener ask again, as after a change to what this is compared with. */
  announce(): void {
    this.revision = ++lastRevision;
    if (!this.closed) this.options.listener?.captureChanged(this.state());
  }

  resume(): void {
    this.files.resume();
    this.watcher?.scanWithin(0);
    this.changed('outcome');
  }

  setOffsets(run: string, offsets: ManualOffset[]): void {
    this.alignment.manual.set(run, offsets);
    this.stale = true;
    this.publish();
  }

  choose(choices: Pick<SessionOptions, 'grouping' | 'rules'>): void {
    Object.assign(this.options, choices);
    this.stale = true;
    this.publish();
  }

  /** Reads again whatever has lost its place in the cache, or is damaged there. Says whether there was any. */
  async repair(): Promise<boolean> {
    this.repairing ??= this.claims
      .check()
      .then(async (hasLoss) => {
        if (hasLoss) this.alignment.invalidate();
        if (hasLoss) await this.readAll();
        return hasLoss;
      })
      .finally(() => (this.repairing = undefined));
    return this.repairing;
  }

  async close(): Promise<void> {
    this.closing.abort();
    this.watcher?.stop();
    clearTimeout(this.publishTimer);
    await Promise.all([this.files.close(), this.firstReading, this.repairing, this.aligning]);
    await this.claims.close();
  }

  private get closed(): boolean {
    return this.closing.signal.aborted;
  }

  private async readAll(): Promise<void> {
    await this.scan();
    this.watcher?.scanWithin(200);
    await this.files.idle();
    this.isSettled = true;
    this.stale = true;
    this.publish();
    await this.aligning;
    if (this.watcher && !this.closed) this.options.pool.warmUp();
    else if (!this.options.listener) this.options.pool.close();
  }

  private async scan(): Promise<string[]> {
    if (this.claims.isDue) await this.claims.check();
    return this.files.scan();
  }

  private changed(what: 'outcome' | 'progress'): void {
    this.stale ||= what === 'outcome';
    if (this.options.listener && !this.closed) this.publishTimer ??= setTimeout(() => this.publish(), this.publishDelayMs);
  }

  private assemble(): Capture {
    const outcomes = this.files.outcomes();
    this.assembledFiles = outcomes.length;
    const expectsMore =
      !this.paths.length || !this.isSettled || (this.watcher !== undefined && outcomes.every(({ file }) => file.installed));
    const { paths, runKeys, alignment } = this;
    const { rules = [], grouping = 'auto' } = this.options;
    const scanProblems = this.files.problems;
    const offsetsOf = (run: string): Offsets => alignment.offsetsOf(run);
    return assembleCapture({ paths, outcomes, scanProblems, runKeys, rules, grouping, offsetsOf, expectsMore });
  }

  /** A small capture is shown whole, so that its picture does not jump as each file lands. */
  private isAboutToSettle(): boolean {
    return (
      !this.isSettled &&
      Date.now() - this.openedAt < SMALL_CAPTURE.ms &&
      sum(this.files.all, ({ file }) => file.size) < SMALL_CAPTURE.bytes
    );
  }

  /** Each new capture has all its bands worked out again, so the first reading of a large job is shown at each doubling. */
  private hasTooFewNews(): boolean {
    if (this.isSettled || this.assembledFiles < MANY_FILES) return false;
    const waiting = sum(this.files.all, ({ outcome }) => Number(!outcome));
    return waiting > 0 && this.files.tracked.size - waiting < 2 * this.assembledFiles;
  }

  private publish(): void {
    clearTimeout(this.publishTimer);
    this.publishTimer = undefined;
    if (this.closed) return;
    if (this.stale && this.isAboutToSettle()) {
      this.changed('outcome');
    } else if (this.stale && !this.hasTooFewNews()) {
      const startedAt = Date.now();
      this.stale = false;
      this.capture = this.assemble();
      this.revision = ++lastRevision;
      // With thousands of files, assembling after each one would take longer than reading them.
      this.publishDelayMs = Math.max(PUBLISH_DELAY_MS, 5 * (Date.now() - startedAt));
      if (this.isSettled && !this.aligning) this.align();
      this.options.listener?.captureChanged(this.state());
    }
    this.options.listener?.progressChanged(this.files.progress());
  }

  private align(): void {
    if (!this.alignment.dueRuns(this.capture).length) return void (this.isAligned = true);
    this.aligning = this.alignment.update(this.capture, this.closing.signal).then(() => {
      this.aligning = undefined;
      this.isAligned = this.stale = true;
      this.publish();
    });
  }
}
