import { writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { TargetKind } from '../../../shared/contract/export';
import { writeTarget } from '../../engine/features/export/target';
import type { Router } from '../../engine/remote/router';
import { UsageError } from './output';

export interface OutputFile {
  path: string;
  kind: TargetKind;
  content: string | Uint8Array;
}

/** Writes none of the files if any is refused. */
export async function saveFiles(engine: Router, files: OutputFile[]): Promise<void> {
  for (const { path, kind } of files) {
    const refused = await engine.request('checkTarget', { path: resolve(path), kind });
    if (refused) throw new UsageError(refused.refusal);
  }
  for (const { path, content } of files) {
    const failed = await writeTarget(
      async () => null,
      path,
      (partial) => writeFile(partial, content),
    );
    if (failed) throw new UsageError(failed.refusal);
  }
}
