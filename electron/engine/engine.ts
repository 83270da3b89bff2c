import { copyFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { CaptureState, ImportProgress, OpenQuery } from '../../shared/contract/capture';
import { OTHER_CAPTURE } from '../../shared/contract/compare';
import { checkedQuery, type EngineEvents, type Query, type Reply, type RequestName } from '../../shared/contract/engine';
import type { Estimator } from './capture/alignment';
import { indexed } from './capture/indexed';
import { Session } from './capture/session';
import { locateDemangler } from './codecs/demangle';
import { exportEvents } from './exports/events';
import { refusalFor } from './exports/guard';
import { Outbox } from './exports/outbox';
import { draftReport, type ReportServices } from './exports/report/report';
import { screenshot } from './exports/screenshot';
import { writeTarget, type Guard } from './exports/target';
import { ImportPool } from './import/pool';
import { analysis } from './queries/analysis/analysis';
import { counterDiff, diff } from './queries/compare/diff';
import { runsOf, type Context, type RunContext } from './queries/context';
import { counterCell, counters } from './queries/counters/matrix';
import { eventDetails } from './queries/events/details';
import { neighbour, pick } from './queries/events/placing';
import { dispatches, histogram } from './queries/kernels/dispatches';
import { stats } from './queries/kernels/stats';
import { dispatchValues } from './queries/metrics/dispatchValues';
import { countedKernels, kernelMetrics } from './queries/metrics/metrics';
import { plan } from './queries/plan/plan';
import { recollect } from './queries/plan/recollect';
import { estimateOffsets } from './queries/ranks/offsets';
import { ranks } from './queries/ranks/ranks';
import { search, searchStep } from './queries/search/search';
import { SqlConsole } from './queries/sql/console';
import { summary } from './queries/summary/summary';
import { busy } from './queries/timeline/bands';
import { timeline } from './queries/timeline/model';
import { viewport } from './queries/timeline/viewport';
import { instructions } from './queries/waves/instructions';
import { pcSamples } from './queries/waves/samples';
import { writeSample } from './sample/sample';
import { areDefinitions, keepPaste } from './sources/additions';
import { Cache, removeFolder } from './store/cache';
import { CacheDamage } from './store/checksums';
import { derivedLanes } from './store/derivedLanes';
import { columnsIn, Database, rowsIn } from './store/duckdb';
import { releasePages } from './store/pages';
import { stampOf } from './store/stamp';

/** Loading DuckDB and pruning the cache both block. The first picture needs neither, but the first click needs DuckDB. */
const TIDY_DELAY_MS = 700;

/** A request can come upon one damaged folder after another. */
const MOST_REPAIRS = 20;

export interface EngineOptions {
  /** Holds the importer and the fonts. */
  distFolder: string;
  cacheFolder?: string;
  /** Makes the engine watch what it opens. */
  listener?: EngineEvents;
}

type Handlers = {
  [Name in RequestName]: (context: Context, query: Query<Name>, signal?: AbortSignal) => Reply<Name> | Promise<Reply<Name>>;
};

function inRun<Request extends { run: string }, Result>(
  handle: (context: RunContext, query: Request) => Result,
): (context: Context, query: Request) => Result | null {
  return (context, query) => {
    const [run] = runsOf(context, query.run);
    return run ? handle({ ...context, run }, query) : null;
  };
}

/** Answers the request contract, for the window and the command line alike. */
export class Engine {
  private readonly options: EngineOptions;
  private readonly cache: Cache;
  private readonly assetFolder: string;
  private readonly outbox: Outbox;
  private readonly pool: ImportPool;
  private readonly database: Database;
  private readonly console: SqlConsole;
  private session: Session;
  private other?: Session;
  private readonly chores = new Set<Promise<unknown>>();
  private tidyTimer?: NodeJS.Timeout;

  private readonly handlers: Handlers = {
    open: (_, query) => this.open({ ...query, paths: query.paths.map((path) => resolve(path)) }),
    openOther: (_, { paths }) => this.openOther(paths.map((path) => resolve(path))),
    close: () => this.open({ paths: [] }),
    settled: () => this.session.settled(),
    cancelImport: () => this.session.cancel(),
    resumeImport: () => this.session.resume(),
    reconnect: () => {},
    indexed: () => indexed(this.session),
    writeSample: () => writeSample(join(this.cache.root, 'sample')),
    cacheUse: () => this.cache.use(this.openKeys()),
    clearCache: () => this.cache.clear(this.openKeys()).then(() => this.cache.use(this.openKeys())),
    summary,
    timeline: inRun((context, { projected }: Query<'timeline'>) => timeline(context, projected)),
    viewport: inRun(viewport),
    busy: inRun(busy),
    pick: inRun(pick),
    neighbour: inRun(neighbour),
    eventDetails: inRun(eventDetails),
    search: inRun(search),
    searchStep: inRun(searchStep),
    stats: inRun(stats),
    histogram: inRun(histogram),
    dispatches: inRun(dispatches),
    analysis: inRun(analysis),
    ranks: inRun(ranks),
    setOffsets: (_, { run, offsets }) => this.sessionOf(run).setOffsets(run, offsets),
    diff: this.inBothRuns(diff),
    counterDiff: this.inBothRuns(counterDiff),
    sql: (context, query, signal) => this.console.ask(context.capture, runsOf(context, query.run), query, signal),
    counters,
    counterCell,
    recollect,
    plan: ({ capture }, query) => plan(capture.catalogue, { ...query, schema: query.schema ?? capture.extraSchema }),
    countedKernels: inRun(countedKernels),
    kernelMetrics: inRun(kernelMetrics),
    dispatchValues: inRun(dispatchValues),
    instructions,
    pcSamples,
    exportEvents: inRun((context, query: Query<'exportEvents'>) => exportEvents(context, query, this.guardData)),
    facts: ({ capture }, { file }) => ({
      files: capture.facts.map((one) => one.file),
      shown: capture.facts.find((one) => one.file === file) ?? capture.facts.at(0) ?? null,
    }),
    keepPaste: (_, { text }) => keepPaste(join(this.cache.root, 'pasted'), text),
    areDefinitions: (_, { paths }) => areDefinitions(paths),
    checkTarget: (_, query) => refusalFor(query, [this.session.footprint, ...(this.other ? [this.other.footprint] : [])]),
    screenshot: (context, query) => screenshot(context, query, this.assetFolder),
    draftReport: (context, query) => this.draftReport(context, query),
    saveDraft: (_, { draft, path }) =>
      writeTarget(this.guardData, path, async (partial) => copyFile(await this.outbox.pathOf(draft), partial)),
    draftEvents: async (context, query) => {
      const { draft, path } = await this.outbox.newDraft();
      const write = inRun((own, asked: Query<'exportEvents'>) => exportEvents(own, asked, async () => null));
      return { draft, reply: await write(context, { ...query, path }) };
    },
    readDraft: (_, { draft, offset }) => this.outbox.read(draft, offset),
  };

  private readonly guardData: Guard = (path) => this.request('checkTarget', { path, kind: 'data' });

  private readonly estimate: Estimator = (capture, run, signal) =>
    estimateOffsets({ ...this.contextOf(this.session, signal), capture, run });

  constructor(options: EngineOptions) {
    this.options = options;
    locateDemangler(join(options.distFolder, 'demangler.wasm'));
    this.assetFolder = join(options.distFolder, 'renderer');
    this.cache = new Cache(options.cacheFolder, stampOf(options.distFolder));
    this.outbox = new Outbox(this.cache);
    this.pool = new ImportPool(join(options.distFolder, 'importer.cjs'), Boolean(options.listener));
    if (options.listener) this.pool.warmUp();
    this.database = new Database(this.cache.workPath());
    this.console = new SqlConsole(this.cache.workPath());
    this.session = new Session([], { cache: this.cache, pool: this.pool });
  }

  async request<Name extends RequestName>(name: Name, query: Query<Name>, signal?: AbortSignal): Promise<Reply<Name>> {
    const checked = checkedQuery(name, query);
    const session = this.sessionOf('run' in checked ? checked.run : undefined);
    // With nothing open, no change is announced when the installed definitions have been read.
    if (!session.paths.length && name !== 'open') await session.settled();
    for (let repairs = 0; ; repairs++) {
      try {
        return await this.handlers[name](this.contextOf(session, signal), checked, signal);
      } catch (error) {
        // The likeliest cause is a cache that was damaged, or cleared under us.
        const failure = this.cache.failureOf(error);
        if (failure) throw new Error(`${failure.cause} ${failure.remedy}`, { cause: error });
        if (signal?.aborted || repairs === MOST_REPAIRS || !(await this.repair(error))) throw error;
      }
    }
  }

  progress(): ImportProgress | null {
    return this.session.progress() ?? this.other?.progress() ?? null;
  }

  async dispose(): Promise<void> {
    await Promise.all([this.session.close(), this.other?.close(), this.console.close(), this.outbox.close()]);
    while (this.chores.size) await Promise.allSettled(this.chores);
    clearTimeout(this.tidyTimer);
    // Hundreds of tasks must not all list a shared cache, nor delete each other's work.
    if (this.cache.hasGrown && !this.session.options.shard) await this.cache.prune();
    this.pool.close();
    await this.database.close();
    releasePages();
  }

  private async repair(error: unknown): Promise<boolean> {
    if (error instanceof CacheDamage) await removeFolder(dirname(error.damagedPath));
    releasePages();
    return (await Promise.all([this.session.repair(), this.other?.repair()])).includes(true);
  }

  private openKeys(): Set<string> {
    return new Set([...this.session.cacheKeys, ...(this.other?.cacheKeys ?? [])]);
  }

  private sessionOf(run: unknown): Session {
    return (typeof run === 'string' && run.startsWith(OTHER_CAPTURE) && this.other) || this.session;
  }

  private contextOf(session: Session, signal?: AbortSignal): Context {
    const { database, cache } = this;
    return {
      capture: session.capture,
      signal,
      sql: (text, parameters) => database.query(text, { parameters, signal }),
      lastingSql: (text, parameters) => database.query(text, { parameters }),
      stream: <Row extends unknown[]>(text: string) => database.stream(text, rowsIn<Row>, signal),
      columns: (text) => database.stream(text, columnsIn, signal),
      lastingColumns: (text) => database.stream(text, columnsIn),
      derive: async (identity, write) => {
        const lanes = await derivedLanes(cache, cache.keyOf(identity), write);
        session.keepInUse(cache.keyOf(identity));
        return lanes;
      },
    };
  }

  /** Either run can be of either capture. */
  private inBothRuns<Request extends { before: { run: string }; after: { run: string } }, Result>(
    handle: (sides: RunContext[], query: Request) => Result,
  ): (context: Context, query: Request, signal?: AbortSignal) => Result | null {
    return (_, query, signal) => {
      const sides = [query.before, query.after].flatMap((side) => {
        const context = this.contextOf(this.sessionOf(side.run), signal);
        return runsOf(context, side.run).map((run) => ({ ...context, run }));
      });
      return sides.length === 2 ? handle(sides, query) : null;
    };
  }

  private async draftReport(context: Context, query: Query<'draftReport'>): Promise<Reply<'draftReport'>> {
    const { cache, pool, assetFolder } = this;
    const reopen: ReportServices['reopen'] = async (path, read) => {
      const session = new Session([path], { cache, pool });
      const cancel = (): void => session.cancel();
      context.signal?.addEventListener('abort', cancel);
      try {
        await session.settled();
        context.signal?.throwIfAborted();
        return await read(this.contextOf(session, context.signal));
      } finally {
        await session.close();
        const open = this.openKeys();
        for (const key of session.cacheKeys) if (!open.has(key)) await removeFolder(cache.folderOf(key));
      }
    };
    const [{ path: zipPath }, folder] = [await this.outbox.newDraft(), await cache.makeWorkFolder()];
    return draftReport(context, query, { folder, zipPath, assetFolder, reopen }).finally(() => removeFolder(folder));
  }

  private inBackground(...work: unknown[]): void {
    const chore = Promise.allSettled(work).then(() => void this.chores.delete(chore));
    this.chores.add(chore);
  }

  private tidySoon(): void {
    clearTimeout(this.tidyTimer);
    this.tidyTimer = setTimeout(
      () => this.inBackground(this.database.open(), this.cache.hasGrown && this.cache.prune()),
      TIDY_DELAY_MS,
    );
  }

  private openOther(paths: string[]): Promise<CaptureState> {
    if (!this.other || JSON.stringify(this.other.paths) !== JSON.stringify(paths)) {
      this.inBackground(this.other?.close());
      this.other = new Session(paths, { cache: this.cache, pool: this.pool, runPrefix: OTHER_CAPTURE, estimate: this.estimate });
    }
    return this.other.settled();
  }

  private open({ paths, runKeys, shard }: OpenQuery): void {
    this.inBackground(this.session.close(), this.other?.close(), this.console.close());
    this.other = undefined;
    releasePages();
    const [{ cache, pool }, { listener }] = [this, this.options];
    const estimate = shard && shard.count > 1 ? undefined : this.estimate;
    const session = new Session(paths, { cache, pool, listener, runKeys, shard, estimate });
    this.session = session;
    if (paths.length && this.options.listener) this.inBackground(session.settled().then(() => this.tidySoon()));
    this.options.listener?.captureChanged(session.state());
    this.options.listener?.progressChanged(null);
  }
}
