import type * as z from 'zod';
import { withAxisNames, withCycleNames } from './cycleNames';

/** A stored file's JSON, before it has been checked. */
export type StoredJson = Record<string, unknown>;

/** A kind of file that users keep, and that every later release must open. */
export interface StoredFormat<Content> {
  /** What its `format` field says. The settings have none. */
  mark?: string;
  /** In words. */
  title: string;
  /** The first turns version 1 into version 2, and so on. Adding one raises the version, and none may change once it is released. */
  migrations: ((older: StoredJson) => StoredJson)[];
  /** Of the newest version. */
  schema: z.ZodType<Content>;
}

/** `version` is the one that the file was written in. */
export type Parsed<Content> = { content: Content; version: number } | { cause: string; remedy: string };

export function versionOf({ migrations }: StoredFormat<unknown>): number {
  return migrations.length + 1;
}

/** Holds only what the format names, and is sure to be read again. */
export function storedText<Content>(format: StoredFormat<Content>, content: Content): string {
  const checked = format.schema.parse(JSON.parse(JSON.stringify(content)));
  return `${JSON.stringify({ format: format.mark, version: versionOf(format), ...withCycleNames(checked) }, null, 1)}\n`;
}

export function parseStored<Content>(format: StoredFormat<Content>, text: string): Parsed<Content> {
  const { mark, title, migrations, schema } = format;
  const damaged = (why: string): Parsed<Content> => ({
    cause: `The ${title} is damaged: ${why}.`,
    remedy: 'Save or copy it again.',
  });
  let value: StoredJson;
  try {
    value = Object(JSON.parse(text)) as StoredJson;
  } catch {
    return damaged('it is cut off, or no JSON');
  }
  const version = Number.isInteger(value.version) ? Number(value.version) : 0;
  if (value.format !== mark || version < 1) return damaged('it does not state its format and version');
  if (version > versionOf(format))
    return {
      cause: `The ${title} is from a newer Tracelane: it has format version ${version}, and this release reads up to ${versionOf(format)}.`,
      remedy: 'Update Tracelane.',
    };
  let current: unknown;
  try {
    for (const migrate of migrations.slice(version - 1)) value = migrate(value);
    current = withAxisNames(value);
  } catch {
    return damaged(`it does not have the fields of version ${version}`);
  }
  const { data, error } = schema.safeParse(current);
  return error ? damaged(`its field ${error.issues[0].path.join('.')} is absent or wrong`) : { content: data, version };
}
