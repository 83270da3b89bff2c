import { basename, dirname } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { mentionsSecret } from '../../../../shared/base/secrets';
import { cutEnd } from '../../../../shared/base/text';
import type { Sink } from '../common/sink';
import type { Source } from '../common/source';
import { withMembers, type SourceFile } from '../common/sourceFile';
import { wholeText } from '../common/wholeText';

// rocprof v1 keeps the program's exit status and its output beside the raw records.
const EXIT_FILE = 'exit.txt';
const LOG_FILE = 'log.txt';
const STATUS = /^\s*exit\((\d{1,3})\)\s*$/i;
const MOST_QUOTED = 160;

export function isExitText(head: Buffer, path: string): boolean {
  return basename(path) === EXIT_FILE && STATUS.test(new TextDecoder().decode(head));
}

export function joinExitLogs(files: SourceFile[]): SourceFile[] {
  const logs = new Map(files.filter(({ path }) => basename(path) === LOG_FILE).map((file) => [dirname(file.path), file]));
  return files.map((file) => {
    const log = basename(file.path) === EXIT_FILE && logs.get(dirname(file.path));
    return log ? withMembers(file, [log]) : file;
  });
}

/** The first line that tells of an error. A program can print anything, so only its plain words are kept, and none near a credential. */
export function errorOutline(log: string): string | undefined {
  const line = stripVTControlCharacters(log)
    .split('\n')
    .find((one) => /error|fatal|exception|not found|no such|denied|abort|fault/i.test(one));
  if (!line || mentionsSecret(line)) return undefined;
  const isPlain = (word: string): boolean => /^([A-Z]{1,8}|[a-z]{1,14}|([A-Z][a-z]{1,13}){1,3})[:,.]?$/.test(word);
  const words = line
    .replace(/(["'`]).*?\1/g, '?')
    .trim()
    .split(/\s+/);
  return cutEnd(
    words
      .map((word) => (isPlain(word) ? word : '…'))
      .join(' ')
      .replace(/…( …)+/g, '…'),
    MOST_QUOTED,
  );
}

export async function readExit(source: Source, sink: Sink): Promise<void> {
  const status = Number(STATUS.exec(await wholeText(source, sink))?.[1]);
  if (!status) return;
  const [logPath] = source.members;
  const error = logPath && errorOutline((await source.member(logPath)).head.toString());
  sink.problem({
    code: 'pass-crashed',
    cause: `The program ended with exit(${status}).${error ? ` Its ${LOG_FILE} says: “${error}”` : ''}`,
    remedy: `Read ${LOG_FILE} beside this file, check that the program runs without the profiler, and record again.`,
  });
}
