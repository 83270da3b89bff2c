// What a file can say of an event beyond its name and times. The cache, the details panel, SQL, exports and reports all follow from this table.
import * as z from 'zod';

const valueTypes = {
  text: z.string(),
  integer: z.number(),
  /** A reference such as `Agent 4`. The engine puts the agent's label in its place. */
  agent: z.string(),
  pairs: z.array(z.tuple([z.string(), z.string()])),
  slot: z.object({ engine: z.number(), place: z.number() }),
};

export interface Field {
  type: keyof typeof valueTypes;
  /** A value in bytes is shown with a prefix, such as KiB. */
  unit?: 'bytes' | 'work-items' | 'workgroups' | 'registers' | 'lanes';
  /** Its name under Resources in an event's details. Without one, the panel shows it elsewhere or not at all. */
  title?: string;
  /** Its column in the SQL view `kernels`. */
  column?: string;
  /** Set if it holds the program's own words, which a report anonymizes, and leaves out with `--replace-names`. */
  isPrivate?: boolean;
  /** Set if it means something only beside the capture's own files, so that exports and reports do not bring it back. */
  isLocal?: boolean;
}

const table = {
  /** As `x × y × z`, or as their product where the file has no more. */
  grid: { type: 'text', unit: 'work-items', title: 'Grid', column: 'grid' },
  workgroup: { type: 'text', unit: 'work-items', title: 'Workgroup', column: 'workgroup' },
  groups: { type: 'text', unit: 'workgroups', title: 'Workgroups' },
  /** How many of its waves were traced, in words. */
  waves: { type: 'text', title: 'Waves' },
  waveSize: { type: 'integer', unit: 'lanes', title: 'Wave size' },
  ldsBytes: { type: 'integer', unit: 'bytes', title: 'LDS', column: 'lds_bytes' },
  scratchBytes: { type: 'integer', unit: 'bytes', title: 'Scratch', column: 'scratch_bytes' },
  vgprs: { type: 'integer', unit: 'registers', title: 'VGPRs', column: 'vgprs' },
  accumVgprs: { type: 'integer', unit: 'registers', title: 'Accum. VGPRs', column: 'accum_vgprs' },
  sgprs: { type: 'integer', unit: 'registers', title: 'SGPRs', column: 'sgprs' },
  source: { type: 'agent', title: 'From' },
  destination: { type: 'agent', title: 'To' },
  agent: { type: 'agent', title: 'Agent' },
  bytes: { type: 'integer', unit: 'bytes', title: 'Size' },
  pipeline: { type: 'text', title: 'Pipeline', isPrivate: true },
  address: { type: 'text', title: 'Address' },
  stream: { type: 'integer', title: 'Stream' },
  /** A kernel's own name, where `--kernel-rename` gave it another. */
  symbol: { type: 'text', title: 'Symbol', isPrivate: true },
  renamedTo: { type: 'text', isPrivate: true },
  arguments: { type: 'pairs', isPrivate: true },
  /** In Tracelane's words. */
  note: { type: 'text' },
  wave: { type: 'slot', isLocal: true },
} as const satisfies Record<string, Field>;

export type FieldName = keyof typeof table;

/** A field that the file does not record is absent. */
export type EventFields = { -readonly [Name in FieldName]?: z.infer<(typeof valueTypes)[(typeof table)[Name]['type']]> };

export const eventFields: (Field & { name: FieldName })[] = Object.entries(table).map(([name, field]) => ({
  name: name as FieldName,
  ...field,
}));

const portable = z.object(
  Object.fromEntries(
    eventFields
      .filter(({ isLocal }) => !isLocal)
      .map(({ name, type }) => [name, (valueTypes[type] as z.ZodType).optional().catch(undefined)]),
  ),
);

/** The fields in the JSON of an export or a report. Any that is unknown, or of another type, is left out. */
export function portableFields(value: unknown): EventFields {
  return portable.safeParse(value).data ?? {};
}
