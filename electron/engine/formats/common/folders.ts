import { dirname, relative, sep } from 'node:path';

/** Whether a path is the folder, or lies anywhere below it. */
export function isWithin(path: string, folder: string): boolean {
  return relative(folder, path).split(sep)[0] !== '..';
}

/** The deepest folder that holds them all. Empty if there are none. */
export function commonFolder(folders: string[]): string {
  return folders.reduce((common, folder) => {
    let parent = common;
    while (!isWithin(folder, parent) && parent !== dirname(parent)) parent = dirname(parent);
    return parent;
  }, folders[0] ?? '');
}
