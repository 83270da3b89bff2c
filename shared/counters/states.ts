/** The first that applies wins. */
export const counterStates = [
  'collected',
  'zero',
  'rejected',
  'crashed',
  'missing',
  'unknown',
  'unsupported',
  'available',
] as const;
export type CounterState = (typeof counterStates)[number];
export const problemStates: readonly CounterState[] = ['rejected', 'crashed', 'missing'];
