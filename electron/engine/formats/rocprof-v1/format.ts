import { basename } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Dialect } from '../../store/manifest';
import { areOfOneProcess } from '../common/fileNames';
import type { Format } from '../common/format';
import type { Sink } from '../common/sink';
import type { Source } from '../common/source';
import { hasTable, WRITER_FILES } from '../common/sqlite';
import { lineFinder, wholeText } from '../common/wholeText';
import { readV1Database, v1Tables } from './database';
import { isExitText, joinExitLogs, readExit } from './exit';
import { markJoinedCopies } from './gather';
import { isTraceText, readTraceText } from './text';

const database: Dialect = { id: 'v1-database', title: 'rocprof v1 database', precedence: { kernel: 1, copy: 1, other: 1 } };

const AGENT_HEADING = /^Agent \d+\s*$/m;
const METRICS = /<metric\s+name=["']?([^>"']*)/i;

/** The output of rocminfo, which is all that says what the GPUs were. */
async function readSystem(source: Source, sink: Sink): Promise<void> {
  const process = sink.process({});
  for (const [index, text] of stripVTControlCharacters(await wholeText(source, sink))
    .split(AGENT_HEADING)
    .slice(1)
    .entries()) {
    const value = (key: string): string => new RegExp(`^\\s*${key}:[ \\t]*(.*)$`, 'im').exec(text)?.[1].trim() ?? '';
    const [cus, clockMhz, wavesPerCu] = ['Compute Unit', 'Max Clock Freq. \\(MHz\\)', 'Max Waves Per CU'].map(
      (key) => Number.parseInt(value(key), 10) || undefined,
    );
    const nodeId = Number.parseInt(value('Node'), 10) || index;
    const type = value('Device Type').toUpperCase();
    const name = value('Name');
    const product = value('Marketing Name');
    sink.about.agent({
      process,
      nodeId,
      logicalId: index,
      type,
      name,
      product,
      hardware: { cus, clockMhz, wavesPerCu },
      mayGoByIndex: true,
    });
  }
}

/** What one pass of a raw folder asked for. */
async function readRequest(source: Source, sink: Sink): Promise<void> {
  const text = await wholeText(source, sink);
  const match = METRICS.exec(text);
  const number = Number(/^input(\d+)\./.exec(basename(source.path))?.[1] ?? 0) + 1;
  const counters = match?.[1].split(/[\s,]+/).filter(Boolean) ?? [];
  const filtered = /\b(range|kernel)="[^"\s]/.test(text);
  sink.about.evidence({
    type: 'requests',
    passes: [{ line: lineFinder(text)(match?.index ?? 0), number, counters, filtered, mustHaveResults: true }],
  });
}

function textKind(head: Buffer, path: string): { content: string; read: Format['read'] } | undefined {
  const text = head.toString();
  if (text.slice(0, 512).includes('\0')) return undefined;
  if (isExitText(head, path)) return { content: 'the program’s exit status', read: readExit };
  if (AGENT_HEADING.test(text) && /^\s*Device Type:/im.test(text))
    return { content: 'agent list from rocminfo', read: readSystem };
  if (/^(#.*\s+)*\s*<metric\s/i.test(text.slice(0, 4096)) && METRICS.test(text))
    return { content: 'requested counters', read: readRequest };
  return isTraceText(head) ? { content: 'raw records', read: readTraceText } : undefined;
}

export const v1TextFormat: Format = {
  name: 'rocprof-v1-text',
  isLight: true,
  gather: (files) => joinExitLogs(markJoinedCopies(files)),
  describes: (path, opened) => path.endsWith('.sysinfo.txt') && areOfOneProcess(path, opened),
  recognise(head, path) {
    const kind = textKind(head, path);
    return kind && { dialect: { id: 'v1-text', title: 'rocprof v1 text' }, content: kind.content, urgency: 2 };
  },
  read: async (source, sink) => textKind(source.head, source.path)?.read(source, sink),
};

export const v1DatabaseFormat: Format = {
  name: 'rocprof-v1-database',
  recognise: (head) =>
    v1Tables.some((table) => hasTable(head, table)) && /"(KernelName|BeginNs)"/.test(head.toString('latin1'))
      ? { dialect: database, content: 'events and counters', urgency: 1, writerFiles: WRITER_FILES }
      : undefined,
  read: readV1Database,
};
