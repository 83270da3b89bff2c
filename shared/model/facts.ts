/** A `command` is the program's own line. A `runtime` is the version of ROCm, or of what stands in its place. */
export const factRoles = ['command', 'runtime'] as const;

/** A `recording` is about the run as a whole, and a `layout` only about how the file is made. */
export const sectionRoles = ['recording', 'layout'] as const;

export type RecordedFact = [label: string, value: string, role?: (typeof factRoles)[number]];

/** What a file says of the machine and the recording, for people to read. Code goes by the roles, never by the words. */
export interface FactSection {
  title: string;
  role?: (typeof sectionRoles)[number];
  facts: RecordedFact[];
}

export function withValue([label, , role]: RecordedFact, value: string): RecordedFact {
  return role ? [label, value, role] : [label, value];
}
