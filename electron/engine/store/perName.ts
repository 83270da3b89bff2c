import { Segment } from './segment';

/** Works something out once for each name of a file, when it is first asked for. */
export function perName<Value>(compute: (name: string) => Value): (segment: Segment) => (name: number) => Value {
  const known = new WeakMap<Segment, (name: number) => Value>();
  return (segment) => {
    let lookUp = known.get(segment);
    if (lookUp) return lookUp;
    const values: Value[] = [];
    lookUp = (name) => (values[name] ??= compute(segment.names[name]));
    known.set(segment, lookUp);
    return lookUp;
  };
}
