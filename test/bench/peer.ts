import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeLargeTrace } from '../builders/largeTrace';
import { timedCommand, timedNode } from './commandLine';
import { seconds, type Measurement } from './measurement';

const EVENTS = 1_000_000;

/** What DevTools does to open a trace. It prints how many events it then has. Its module would run as a command if it were the first argument. */
const peerProgram = `
  const { readFileSync } = await import('node:fs');
  const { analyzeEvents } = await import(process.argv[1].slice(1));
  const { parsedTrace } = await analyzeEvents(JSON.parse(readFileSync(process.argv[2], 'utf8')).traceEvents);
  console.log(parsedTrace.traceEvents.filter(({ ph }) => ph === 'X').length);`;

export async function* benchPeer(home: string): AsyncGenerator<Measurement> {
  const [folder, json, cache] = ['trace', 'trace.json', 'cache'].map((name) => join(home, name));
  writeLargeTrace(folder, EVENTS);
  await timedCommand(['export', folder, '--format', 'chrome', '-o', json], cache);
  const entry = import.meta.resolve('@paulirish/trace_engine/analyze-trace.mjs');
  const peer = await timedNode(['--max-old-space-size=8192', '--input-type=module', '-e', peerProgram, `@${entry}`, json], cache);
  const isWhole = Number(peer.output) === EVENTS;
  yield {
    what: 'Peer: Chrome DevTools’ engine, a million events',
    measured: isWhole ? `${seconds(peer.ms)} in ${Math.round(peer.peakBytes / 1e6)} MB` : 'failed',
  };
  for (const [what, path, least] of [
    ['as rocprofv3 writes them', folder, 5],
    ['from the same JSON', json, 4],
  ] as const) {
    rmSync(cache, { recursive: true });
    const { ms, peakBytes, output } = await timedCommand(['summary', path, '--json'], cache);
    yield {
      what: `Peer: Tracelane, ${what}`,
      measured: `${(peer.ms / ms).toFixed(1)} times as fast (${seconds(ms)} in ${Math.round(peakBytes / 1e6)} MB)`,
      target: `at least ${least} times`,
      met: isWhole && JSON.parse(output).events.kernel === EVENTS / 5 && peer.ms >= least * ms,
    };
  }
}
