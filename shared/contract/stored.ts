import type * as z from 'zod';

/** A kind of file that users keep, and that every later release must open. */
export interface StoredFormat<Content> {
  /** What its `format` field says. */
  mark: string;
  version: number;
  /** In words. */
  title: string;
  schema: z.ZodType<Content>;
}

export type Parsed<Content> = { content: Content } | { cause: string; remedy: string };

/** Holds only what the format names, and is sure to be read again. */
export function storedText<Content>({ mark, version, schema }: StoredFormat<Content>, content: Content): string {
  return `${JSON.stringify({ format: mark, version, ...schema.parse(JSON.parse(JSON.stringify(content))) }, null, 1)}\n`;
}

export function parseStored<Content>({ mark, version, title, schema }: StoredFormat<Content>, text: string): Parsed<Content> {
  const damaged = (why: string): Parsed<Content> => ({
    cause: `The ${title} is damaged: ${why}.`,
    remedy: 'Save or copy it again.',
  });
  let value: { format?: unknown; version?: unknown } | null;
  try {
    value = JSON.parse(text) as typeof value;
  } catch {
    return damaged('it is cut off, or no JSON');
  }
  if (value?.format !== mark || !Number.isInteger(value.version)) return damaged('it does not state its format and version');
  if (Number(value.version) > version)
    return {
      cause: `The ${title} is from a newer Tracelane: it has format version ${value.version}, and this release reads up to ${version}.`,
      remedy: 'Update Tracelane.',
    };
  const { data, error } = schema.safeParse(value);
  return error ? damaged(`its field ${error.issues[0].path.join('.')} is absent or wrong`) : { content: data };
}
