import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { parseOutputName } from './fileNames';
import { toSourceFile, type SourceFile } from './scan';

/** rocprof v1 joins the raw files of all processes into one beside them, which would count everything twice. */
export function markJoinedCopies(files: SourceFile[]): SourceFile[] {
  const joined = new Set(
    files.flatMap(({ path }) => {
      const name = /^\d+_(results|[a-z]+_api_trace|hcc_ops_trace|async_copy_trace|roctx_trace)\.txt$/.exec(basename(path))?.[1];
      return name ? [join(dirname(path), `${name}.txt`)] : [];
    }),
  );
  return files.map((file) =>
    joined.has(file.path) ? { ...file, passedOver: 'it only joins the files of the processes beside it' } : file,
  );
}

/** Whether a file would be read along with any of those that are opened by themselves. */
export function describesAny(path: string, namedFiles: string[]): boolean {
  const { kind, folder, prefix } = parseOutputName(path);
  const isAgentList = kind === 'agent_info' || path.endsWith('.sysinfo.txt');
  if (!isAgentList && basename(path) !== 'sysinfo.csv') return false;
  return namedFiles.map(parseOutputName).some((named) => named.folder === folder && (!isAgentList || named.prefix === prefix));
}

/** The agent lists and system descriptions that describe files opened by themselves. */
export async function descriptionsBeside(files: SourceFile[]): Promise<SourceFile[]> {
  const known = new Set(files.map(({ path }) => path));
  const alone = files.filter(({ named }) => named).map(({ path }) => path);
  const found: SourceFile[] = [];
  for (const folder of new Set(alone.map((path) => dirname(path)))) {
    const siblings = await readdir(folder).catch((): string[] => []);
    for (const path of siblings.map((name) => join(folder, name))) {
      if (known.has(path) || !describesAny(path, alone)) continue;
      const stats = await stat(path, { bigint: true }).catch(() => undefined);
      if (stats?.isFile()) found.push(toSourceFile(path, stats, false));
    }
  }
  return found;
}
