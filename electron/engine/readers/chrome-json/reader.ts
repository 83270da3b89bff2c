import { EXPORT_FORMAT, TRACK_EVENT } from '../exportedTracks';
import { objectOf, readJson, type Json } from '../json';
import type { Reader } from '../reader';
import { ChromeEvents } from './events';
import { rootKeys } from './pytorch';

const V1_FORMAT = 'rocprof v1 JSON';
/** With --stats and no trace, rocprof v1 writes events with nothing around them. */
const FRAGMENT = /^\s*,\s*\{.*"ph"/;

function formatOf(head: Buffer): string | undefined {
  // Every file is asked about, and few begin like JSON.
  if (!/^\s*([[{,]|$)/.test(new TextDecoder().decode(head.subarray(0, 64)))) return undefined;
  const text = new TextDecoder().decode(head);
  if (FRAGMENT.test(text.slice(0, 1000)) || /^\s*\{\s*"traceEvents"\s*:\s*\[\s*\{\s*\}[^]*"BeginNs"/.test(text)) return V1_FORMAT;
  if (!/^\s*[[{]/.test(text)) return undefined;
  if (text.includes(`"${TRACK_EVENT}"`)) return EXPORT_FORMAT;
  if (/"(deviceProperties|distributedInfo)"\s*:|"cat"\s*:\s*"(cpu_op|cuda_runtime|user_annotation|python_function)"/.test(text))
    return 'PyTorch trace';
  return /"traceEvents"\s*:/.test(text) || (/^\s*\[\s*\{/.test(text) && /"ph"\s*:/.test(text)) ? 'Chrome trace' : undefined;
}

export const chromeJsonReader: Reader = {
  recognise(head) {
    const format = formatOf(head);
    return format === undefined
      ? undefined
      : { format, content: 'events as JSON', urgency: 1, isExport: format === EXPORT_FORMAT };
  },

  async read(source, sink) {
    const events = new ChromeEvents(sink, formatOf(source.head) === V1_FORMAT);
    const root: Json = {};
    const holdsEvents = (path: string): boolean => path === '' || path === 'traceEvents';
    await readJson(
      source,
      sink,
      {
        route: (path) => (holdsEvents(path) ? 'items' : rootKeys.includes(path) ? 'value' : 'skip'),
        take: (path, value) => (holdsEvents(path) ? events.take(objectOf(value)) : void (root[path] = value)),
      },
      FRAGMENT.test(source.head.toString('utf8', 0, 1000)),
    );
    events.finish(root);
  },
};
