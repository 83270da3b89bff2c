// In memory, every axis names its places `...Ns` and says its unit beside them. A stored file calls cycles what they are.
const storedNames = { fromNs: 'fromCycle', toNs: 'toCycle', startNs: 'startCycle', durationNs: 'durationCycles' };

/** Renames keys in and below each object whose `unit` is cycles. */
function renamed(value: unknown, names: Map<string, string>, isInCycles = false): unknown {
  if (Array.isArray(value)) return value.map((item) => renamed(item, names, isInCycles));
  if (typeof value !== 'object' || value === null) return value;
  const isCycles = isInCycles || ('unit' in value && value.unit === 'cycles');
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [(isCycles && names.get(key)) || key, renamed(inner, names, isCycles)]),
  );
}

export function withCycleNames<Value>(value: Value): Value {
  return renamed(value, new Map(Object.entries(storedNames))) as Value;
}

export function withAxisNames(value: unknown): unknown {
  return renamed(value, new Map(Object.entries(storedNames).map(([onAxis, stored]) => [stored, onAxis])));
}
