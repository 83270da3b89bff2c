import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { toSourceFile, type SourceFile } from '../formats/common/sourceFile';

/** The definitions of the ROCm that `ROCM_PATH` names, if it has any. */
export async function installedDefinitions(): Promise<SourceFile[]> {
  const root = process.env.ROCM_PATH;
  if (!root) return [];
  for (const name of ['config.yaml', 'counter_defs.yaml']) {
    const path = join(root, 'share', 'rocprofiler-sdk', name);
    const stats = await stat(path, { bigint: true }).catch(() => undefined);
    if (!stats?.isFile()) continue;
    const version = await readFile(join(root, '.info', 'version'), 'utf8').catch(() => '');
    return [
      { ...toSourceFile(path, stats, false), installed: `ROCm ${/^[\d.]+/.exec(version)?.[0] ?? 'installation'} (${path})` },
    ];
  }
  return [];
}
