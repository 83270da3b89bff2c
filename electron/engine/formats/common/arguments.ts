import { LRUCache } from 'lru-cache';
import { maskValue } from '../../../../shared/base/secrets';
import { outlineArgument } from '../../../../shared/model/commandOutline';

/** Most events repeat the arguments of an earlier one. */
const recent = new LRUCache<string, string>({ max: 20_000, maxSize: 4 << 20, sizeCalculation: (_, key) => key.length });

/** An event's argument as it may be kept. Programs put anything there, command lines and credentials too. */
export function safeArgument(name: string, value: string): [name: string, value: string] {
  const key = `${name}\0${value}`;
  let safe = recent.get(key);
  if (safe === undefined) recent.set(key, (safe = maskValue(name, outlineArgument(name, value))));
  return [name, safe];
}
