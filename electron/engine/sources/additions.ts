import { mkdir, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { headOf } from '../codecs/content';
import { hashOf } from '../codecs/hash';
import { recognise } from '../formats/registry';

/** Keeps pasted text as a file that can be opened, if a format knows it. Of a log, only what is read is kept. */
export async function keepPaste(folder: string, text: string): Promise<string | null> {
  const recognised = recognise(Buffer.from(text.slice(0, 1 << 18)));
  if (!recognised) return null;
  const { paste } = recognised.format;
  const path = join(folder, `pasted-${paste?.name ?? 'text'}-${hashOf(text).slice(0, 6)}.txt`);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFile(path, paste?.reduce(text) ?? text, { mode: 0o600 });
  return path;
}

/** Whether the paths are all files that define or list counters, which add to a capture instead of being one. */
export async function areDefinitions(paths: string[]): Promise<boolean> {
  for (const path of paths) {
    const head = await stat(path)
      .then((stats) => (stats.isFile() ? headOf(path, stats.size) : undefined))
      .catch(() => undefined);
    if (!head || !recognise(head)?.defines) return false;
  }
  return paths.length > 0;
}
