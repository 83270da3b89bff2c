// Run in a process of its own, so that its memory is the engine's. Prints the times of requests on a cached capture, as JSON.
import { join } from 'node:path';
import { median, quantile } from 'd3-array';
import { Engine } from '../../electron/engine/session/engine';
import { Axis, noFolds, TimeScale } from '../../shared/base/axis';
import { gridFor } from '../../shared/draw/lanes';
import { defaultTrackChoices, layOutTracks, Placement } from '../../shared/draw/trackLayout';

const WIDTH = 1630;
const HEIGHT = 700;
const VIEWS = 300;
const RANGES = 9;
const [folder, project] = process.argv.slice(2);
let seed = 7;
const random = (): number => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;

async function timed(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

async function measure() {
  const engine = new Engine({ distFolder: join(project, 'dist') });
  let run;
  let model;
  let layout;
  const view = async (fromNs: number, toNs: number, scrolled: number) => {
    const lanes = new Placement(
      layout,
      0,
      HEIGHT,
      Math.round(scrolled * Math.max(0, layout.scrollHeight - HEIGHT)),
    ).visibleLanes();
    return engine.request('viewport', {
      run,
      grid: gridFor(new TimeScale(new Axis(), { fromNs, toNs }, 0, WIDTH), 0.25),
      folds: noFolds,
      lanes,
      search: '',
    });
  };
  const reopen = async () => {
    await engine.request('open', { paths: [folder] });
    run = (await engine.request('settled', {})).newestRun;
    model = await engine.request('timeline', { run });
    layout = layOutTracks(model, defaultTrackChoices);
    await view(0, model.spanNs, 0);
  };
  // The first picture also works out the busy bands, which are then cached too.
  await reopen();
  const reopenMs = await timed(reopen);

  await engine.request('analysis', { run });
  await reopen();
  const overviewMs = await timed(() => engine.request('analysis', { run }));

  const views = [];
  while (views.length < VIEWS) {
    // Zooms are spread evenly on a log scale, from the whole run to a microsecond.
    const widthNs = model.spanNs * (1000 / model.spanNs) ** random();
    const fromNs = random() * (model.spanNs - widthNs);
    views.push(await timed(() => view(fromNs, fromNs + widthNs, random())));
  }
  const statistics = [];
  const searches = [];
  const page = {
    kind: 'kernel',
    byGrid: false,
    filter: '',
    sort: { column: 'totalNs', descending: true },
    offset: 0,
    limit: 200,
  } as const;
  while (statistics.length < RANGES) {
    // From a tenth of the run to nine tenths.
    const widthNs = (model.spanNs * (statistics.length + 1)) / (RANGES + 1);
    const fromNs = Math.round(random() * (model.spanNs - widthNs));
    const range = { fromNs, toNs: Math.round(fromNs + widthNs) };
    statistics.push(
      await timed(() => Promise.all([engine.request('stats', { run, range, ...page }), engine.request('busy', { run, range })])),
    );
  }
  for (const text of ['needle_kernel', 'kernel', 'hsa_signal', '7', 'hipLaunch'])
    searches.push(await timed(() => engine.request('search', { run, text, range: model.extent })));
  await engine.dispose();
  return {
    reopenMs,
    overviewMs,
    viewMs: quantile(views, 0.95),
    statisticsMs: median(statistics),
    searchMs: median(searches),
  };
}

void measure().then((result) => console.log(JSON.stringify(result)));
