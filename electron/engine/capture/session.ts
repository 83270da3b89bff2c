import { basename, join, relative } from 'node:path';
import { sum } from 'd3-array';
import pLimit from 'p-limit';
import type { CaptureState, ImportProgress, Shard } from '../../../shared/contract/capture';
import type { EngineEvents } from '../../../shared/contract/engine';
import type { ManualOffset } from '../../../shared/model/clocks';
import { installedDefinitions } from '../counters/definitions';
import type { Footprint } from '../exports/guard';
import type { ImportPool } from '../import/pool';
import { sampleSetsOf } from '../queries/waves/samples';
import { descriptionsBeside, markJoinedCopies } from '../sources/neighbours';
import { gatherReports } from '../sources/reportSets';
import { scanPaths, type Scan } from '../sources/scan';
import { shareOf } from '../sources/shards';
import { gatherThreadTraces } from '../sources/traceSets';
import { UnpackedArchives } from '../sources/unpacked';
import { Watcher } from '../sources/watcher';
import { IN_USE_MS, removeFolder, type Cache } from '../store/cache';
import { Alignment, type Estimator } from './alignment';
import { RunKeys } from './buildRun';
import { assembleCapture, type Capture } from './capture';
import { TrackedFile, type ImportServices, type Outcome } from './trackedFile';

const PUBLISH_DELAY_MS = 40;
/** Queries under way, and other windows, get this long to finish with a replaced segment. */
const RETIRE_DELAY_MS = 60_000;
const SMALL_CAPTURE = { bytes: 16 << 20, ms: 1500 };
const MOST_LISTED_FILES = 2000;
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
  /** Without it, hosts stay unaligned. */
  estimate?: Estimator;
}

let lastRevision = 0;

/** From here on a path only names a file and groups it with others, so one from an archive goes by its place there. */
function asShown(outcome: Outcome): Outcome {
  const { path, shownPath, members } = outcome.file;
  if (!shownPath) return outcome;
  const shownMembers = members?.map((member) => join(shownPath, relative(path, member)));
  return { ...outcome, file: { ...outcome.file, path: shownPath, members: shownMembers } };
}

/** The paths that are open, and the capture that their files make up. */
export class Session {
  capture: Capture;
  readonly paths: string[];
  readonly options: SessionOptions;
  readonly files = new Map<string, TrackedFile>();
  /** Of all shards. */
  listedFiles = 0;
  private readonly runKeys: RunKeys;
  private readonly services: ImportServices;
  private readonly watcher?: Watcher;
  private readonly firstReading: Promise<void>;
  private readonly retired = new Map<string, NodeJS.Timeout>();
  /** Cache entries worked out from the segments, which are in use as long as they are. */
  private readonly derivedKeys = new Set<string>();
  /** The files read since nothing was last being read, which progress is a share of. */
  private readonly wave = new Set<TrackedFile>();
  private readonly archives: UnpackedArchives;
  private readonly unpacking = new AbortController();
  private readonly closing = new AbortController();
  private readonly alignment: Alignment;
  private aligning?: Promise<void>;
  private unpacked: ImportProgress | null = null;
  private listed: Pick<Scan, 'files' | 'folders'> = { files: [], folders: [] };
  private scanProblems: Scan['problems'] = [];
  private revision = ++lastRevision;
  private repairing?: Promise<boolean>;
  private publishTimer?: NodeJS.Timeout;
  private publishDelayMs = PUBLISH_DELAY_MS;
  private assembledFiles = 0;
  private stale = false;
  private readonly openedAt = Date.now();
  private touchedAt = Date.now();
  private isSettled = false;
  /** Whether the hosts of the first reading have been aligned too. */
  private isAligned = false;
  private isCancelled = false;

  constructor(paths: string[], options: SessionOptions) {
    this.paths = paths;
    this.options = options;
    const { cache, pool, listener, runPrefix, runKeys, estimate } = options;
    this.runKeys = new RunKeys(runPrefix, runKeys);
    this.alignment = new Alignment(cache, estimate);
    this.services = {
      cache,
      pool,
      fileCalls: pLimit(2),
      previews: listener !== undefined,
      changed: (what) => this.changed(what),
      retire: (key) => this.retire(key),
    };
    this.archives = new UnpackedArchives(cache);
    this.capture = this.assemble();
    if (listener && paths.length) this.watcher = new Watcher(() => this.scan());
    this.firstReading = this.readAll();
  }

  async settled(): Promise<CaptureState> {
    await this.firstReading;
    return this.state();
  }

  state(): CaptureState {
    const { title, runs, newest, diagnostics, files, recognised, provisional, synthetic, tellsOfCounters } = this.capture;
    return {
      revision: this.revision,
      paths: this.paths,
      title,
      runs: runs.map(({ info }) => info),
      newestRun: newest?.info.key ?? null,
      diagnostics,
      files: files.slice(0, MOST_LISTED_FILES),
      fileCount: new Set(
        [...this.files.values()].flatMap(({ file }) => (file.installed ? [] : [file.path, ...(file.members ?? [])])),
      ).size,
      traces: this.capture.traceInfos,
      sampleSets: sampleSetsOf(this.capture.processes),
      recognised,
      provisional,
      synthetic,
      tellsOfCounters,
      countsApart: this.capture.countsApart,
      logs: this.capture.logs,
      hasCacheFailed: this.capture.hasCacheFailed,
      report: this.capture.report,
      settled: this.isAligned,
      cancelled: this.isCancelled,
    };
  }

  progress(): ImportProgress | null {
    const wave = [...this.wave];
    const filesLeft = wave.filter(({ working }) => working).length;
    if (!filesLeft) this.wave.clear();
    const doneBytes = sum(wave, ({ file, share, working }) => file.size * (working ? share : 1));
    const waiting = wave.find(({ isWaiting }) => isWaiting)?.file;
    const awaited = waiting && `the program that is writing ${basename(waiting.path)}`;
    return filesLeft ? { doneBytes, totalBytes: sum(wave, ({ file }) => file.size), filesLeft, awaited } : this.unpacked;
  }

  cancel(): void {
    if (this.unpacked || this.closed) this.unpacking.abort();
    for (const file of this.files.values()) {
      this.isCancelled ||= file.working !== undefined;
      file.cancel();
    }
  }

  resume(): void {
    this.isCancelled = false;
    for (const file of this.files.values()) file.resume();
    this.watcher?.scanWithin(0);
    this.changed('outcome');
  }

  setOffsets(run: string, offsets: ManualOffset[]): void {
    this.alignment.manual.set(run, offsets);
    this.stale = true;
    this.publish();
  }

  get footprint(): Footprint {
    const namedFiles = this.listed.files.filter(({ named }) => named).map(({ path }) => path);
    const archives = this.listed.files.filter(({ path }) => !this.files.has(path)).map(({ path }) => path);
    const read = [...this.files.values()].filter(
      ({ file, outcome }) => !outcome || outcome.segment || outcome.failure || file.passedOver,
    );
    const readFiles = [...namedFiles, ...archives, ...read.flatMap(({ file }) => [file.path, ...(file.members ?? [])])];
    return { folders: this.listed.folders, namedFiles, readFiles };
  }

  keepInUse(key: string): void {
    this.derivedKeys.add(key);
  }

  get cacheKeys(): string[] {
    return [
      ...[...this.files.values()].flatMap(({ outcome }) => outcome?.segment?.key ?? []),
      ...this.archives.keys,
      ...this.derivedKeys,
    ];
  }

  /** Reads again whatever has lost its place in the cache, or is damaged there. Says whether there was any. */
  async repair(): Promise<boolean> {
    this.repairing ??= this.checkCache()
      .then(async (hasLoss) => {
        if (hasLoss) this.alignment.invalidate();
        if (hasLoss) await this.readAll();
        return hasLoss;
      })
      .finally(() => (this.repairing = undefined));
    return this.repairing;
  }

  private async checkCache(): Promise<boolean> {
    const before = this.cacheKeys.length;
    let lostFiles = 0;
    this.touchedAt = Date.now();
    for (const file of this.files.values()) {
      if (!file.outcome?.segment || (await this.options.cache.load(file.outcome.segment.key))) continue;
      file.invalidate();
      lostFiles++;
    }
    for (const key of this.archives.keys) if (!(await this.options.cache.touch(key))) this.archives.forget(key);
    for (const key of this.derivedKeys) {
      if (await this.options.cache.load(key)) continue;
      this.derivedKeys.delete(key);
      this.changed('outcome');
    }
    return lostFiles > 0 || this.cacheKeys.length < before;
  }

  async close(): Promise<void> {
    this.closing.abort();
    this.watcher?.stop();
    clearTimeout(this.publishTimer);
    this.cancel();
    await Promise.all([this.idle(), this.firstReading, this.repairing, this.aligning]);
    await Promise.all([...this.retired.keys()].map((key) => this.remove(key)));
  }

  private get closed(): boolean {
    return this.closing.signal.aborted;
  }

  private idle(): Promise<unknown> {
    return Promise.all([...this.files.values()].map(({ working }) => working));
  }

  private async readAll(): Promise<void> {
    await this.scan();
    this.watcher?.scanWithin(200);
    await this.idle();
    this.isSettled = true;
    this.stale = true;
    this.publish();
    await this.aligning;
    if (this.watcher && !this.closed) this.options.pool.warmUp();
    else if (!this.options.listener) this.options.pool.close();
  }

  private async scan(): Promise<string[]> {
    if (Date.now() - this.touchedAt > IN_USE_MS / 3) await this.checkCache();
    const listed = await scanPaths(this.paths, this.options.cache.root);
    this.listed = listed;
    const scan = await this.archives.expand(listed, ({ size }) => ({
      signal: this.unpacking.signal,
      progress: (doneBytes) => {
        this.unpacked = { doneBytes, totalBytes: size, filesLeft: 1 };
        this.changed('progress');
      },
    }));
    if (this.unpacked) this.changed('progress');
    this.unpacked = null;
    const own = [
      ...(await gatherThreadTraces(gatherReports(markJoinedCopies(scan.files)))),
      ...(await descriptionsBeside(scan.files)),
    ];
    const { shard } = this.options;
    this.listedFiles = own.length;
    const wanted = shard ? shareOf(own, shard) : [...(await installedDefinitions()), ...own];
    const found = new Map(wanted.map((file) => [file.path, file]));
    if (this.closed) return [];
    for (const [path, tracked] of this.files) {
      if (found.has(path)) continue;
      tracked.cancel();
      this.files.delete(path);
      this.wave.delete(tracked);
      if (tracked.outcome?.segment) this.retire(tracked.outcome.segment.key);
      this.changed('outcome');
    }
    for (const [path, file] of found) {
      const tracked = this.files.get(path) ?? new TrackedFile(file, this.services);
      this.files.set(path, tracked);
      tracked.update(file);
      if (tracked.working) this.wave.add(tracked);
    }
    if (JSON.stringify(scan.problems) !== JSON.stringify(this.scanProblems)) this.changed('outcome');
    this.scanProblems = scan.problems;
    if (this.wave.size) this.changed('progress');
    return scan.folders;
  }

  private changed(what: 'outcome' | 'progress'): void {
    this.stale ||= what === 'outcome';
    if (this.options.listener && !this.closed) this.publishTimer ??= setTimeout(() => this.publish(), this.publishDelayMs);
  }

  private assemble(): Capture {
    const outcomes = [...this.files.keys()]
      .toSorted()
      .flatMap((path) => this.files.get(path)?.outcome ?? [])
      .map(asShown);
    this.assembledFiles = outcomes.length;
    const expectsMore =
      !this.paths.length || !this.isSettled || (this.watcher !== undefined && outcomes.every(({ file }) => file.installed));
    const { paths, scanProblems, runKeys, alignment } = this;
    return assembleCapture({ paths, outcomes, scanProblems, runKeys, offsetsOf: (run) => alignment.offsetsOf(run), expectsMore });
  }

  /** A small capture is shown whole, so that its picture does not jump as each file lands. */
  private isAboutToSettle(): boolean {
    return (
      !this.isSettled &&
      Date.now() - this.openedAt < SMALL_CAPTURE.ms &&
      sum(this.files.values(), ({ file }) => file.size) < SMALL_CAPTURE.bytes
    );
  }

  /** Each new capture has all its bands worked out again, so the first reading of a large job is shown at each doubling. */
  private hasTooFewNews(): boolean {
    if (this.isSettled || this.assembledFiles < MANY_FILES) return false;
    const waiting = sum(this.files.values(), ({ outcome }) => Number(!outcome));
    return waiting > 0 && this.files.size - waiting < 2 * this.assembledFiles;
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
    this.options.listener?.progressChanged(this.progress());
  }

  private align(): void {
    if (!this.alignment.dueRuns(this.capture).length) return void (this.isAligned = true);
    this.aligning = this.alignment.update(this.capture, this.closing.signal).then(() => {
      this.aligning = undefined;
      this.isAligned = this.stale = true;
      this.publish();
    });
  }

  private retire(key: string): void {
    if (!this.retired.has(key)) this.retired.set(key, setTimeout(() => void this.remove(key), RETIRE_DELAY_MS).unref());
  }

  private async remove(key: string): Promise<void> {
    clearTimeout(this.retired.get(key));
    this.retired.delete(key);
    const cameBack = [...this.files.values()].some(({ outcome }) => outcome?.segment?.key === key);
    if (!cameBack) await removeFolder(this.options.cache.folderOf(key));
  }
}
