import { createHash, randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Stored } from './manifest';

/** Raise it with any change to what an import writes. */
const CACHE_VERSION = 9;
const MANIFEST_FILE = 'manifest.json';
const DEFAULT_LIMIT_GB = 20;
/** Whatever is open is touched more often than this, so another window never loses what it shows. */
export const IN_USE_MS = 30 * 60_000;

export function userCacheFolder(): string {
  const { platform, env } = process;
  if (platform === 'darwin') return join(homedir(), 'Library', 'Caches', 'tracelane');
  if (platform === 'win32') return join(env.LOCALAPPDATA || join(homedir(), 'AppData', 'Local'), 'tracelane');
  return join(env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'tracelane');
}

export function cacheKey(...parts: unknown[]): string {
  return createHash('sha256')
    .update(JSON.stringify([CACHE_VERSION, ...parts]))
    .digest('hex')
    .slice(0, 32);
}

async function fileSizesOf(folder: string): Promise<Record<string, number>> {
  const names = (await readdir(folder, { recursive: true })).filter((name) => name !== MANIFEST_FILE);
  return Object.fromEntries(await Promise.all(names.map(async (name) => [name, (await stat(join(folder, name))).size])));
}

export async function removeFolder(folder: string): Promise<void> {
  await rm(folder, { recursive: true, force: true }).catch(() => {
    // What cannot be deleted now is pruned later.
  });
}

/** Immutable folders that are published by rename, so that no reader sees half of one and no writer needs a lock. */
export class Cache {
  readonly root: string;

  constructor(root: string = process.env.TRACELANE_CACHE_DIR || userCacheFolder()) {
    this.root = resolve(root);
  }

  folderOf(key: string): string {
    return join(this.root, 'segments', key);
  }

  workPath(): string {
    return join(this.root, 'segments', `work-${randomUUID()}`);
  }

  async makeWorkFolder(): Promise<string> {
    const folder = this.workPath();
    await mkdir(folder, { recursive: true, mode: 0o700 });
    return folder;
  }

  async publish<Content extends Stored>(key: string, workFolder: string, content: Omit<Content, keyof Stored>): Promise<void> {
    await writeFile(join(workFolder, MANIFEST_FILE), JSON.stringify({ ...content, fileSizes: await fileSizesOf(workFolder) }));
    try {
      await rename(workFolder, this.folderOf(key));
    } catch (error) {
      // Another window may have published the same content first.
      if (!(await this.load(key))) throw error;
    }
  }

  /** The folder's manifest. A damaged folder is deleted, so that it gets rebuilt. */
  async load<Content extends Stored>(key: string): Promise<Content | undefined> {
    const folder = this.folderOf(key);
    const sizes = await fileSizesOf(folder).catch(() => undefined);
    if (!sizes) return undefined;
    try {
      const content = JSON.parse(await readFile(join(folder, MANIFEST_FILE), 'utf8')) as Content;
      if (Object.entries(content.fileSizes).every(([name, size]) => sizes[name] === size)) {
        await this.touch(key);
        return content;
      }
    } catch {
      // An unreadable manifest is damage like any other.
    }
    await removeFolder(folder);
    return undefined;
  }

  /** Marks a folder as in use, and says whether it is still there. */
  async touch(key: string): Promise<boolean> {
    const now = new Date();
    return utimes(this.folderOf(key), now, now).then(
      () => true,
      (error: NodeJS.ErrnoException) => error.code !== 'ENOENT',
    );
  }

  /** Deletes what was used longest ago until the cache fits its cap, and whatever killed imports left behind. */
  async prune(limitBytes: number = (Number(process.env.TRACELANE_CACHE_LIMIT_GB) || DEFAULT_LIMIT_GB) * 1e9): Promise<void> {
    const names = await readdir(join(this.root, 'segments')).catch((): string[] => []);
    const entries: { folder: string; bytes: number; usedMs: number; abandoned: boolean }[] = [];
    for (const name of names.filter((entry) => /^([0-9a-f]{32}|work-[0-9a-f-]{36})$/.test(entry))) {
      const folder = this.folderOf(name);
      try {
        const [{ mtimeMs }, sizes] = await Promise.all([stat(folder), fileSizesOf(folder)]);
        const abandoned = name.startsWith('work-') && Date.now() - mtimeMs > 24 * 3_600_000;
        entries.push({
          folder,
          usedMs: mtimeMs,
          abandoned,
          bytes: Object.values(sizes).reduce((total, size) => total + size, 0),
        });
      } catch {
        // It was published or pruned meanwhile.
      }
    }
    let totalBytes = 0;
    for (const { folder, bytes, usedMs, abandoned } of entries.toSorted((a, b) => b.usedMs - a.usedMs)) {
      totalBytes += bytes;
      if (abandoned || (totalBytes > limitBytes && Date.now() - usedMs > IN_USE_MS)) await removeFolder(folder);
    }
  }
}
