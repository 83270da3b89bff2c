import { rename, rm } from 'node:fs/promises';
import { relative, sep } from 'node:path';
import { errorText } from '../../../shared/model/diagnostics';
import { partialPath } from '../../stored/files';

/** Has `write` fill a file that appears only when it is whole, and never within the opened paths. */
export async function writeTarget(
  opened: string[],
  path: string,
  write: (partial: string) => Promise<unknown>,
): Promise<{ refusal: string } | null> {
  if (opened.some((own) => relative(own, path).split(sep)[0] !== '..'))
    return { refusal: 'That place is part of the capture, where Tracelane writes nothing. Choose another folder.' };
  const partial = partialPath(path);
  try {
    await write(partial);
    await rename(partial, path);
    return null;
  } catch (error) {
    await rm(partial, { force: true });
    return {
      refusal: `${path} could not be written (${errorText(error).replace(/, \w+ '.*/s, '')}). Choose a folder that exists, is writable and has room.`,
    };
  }
}
