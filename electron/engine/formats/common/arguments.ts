import { maskValue } from '../../../../shared/base/secrets';
import { outlineArgument } from '../../../../shared/model/commandOutline';

/** An event's argument as it may be kept. Programs put anything there, command lines and credentials too. */
export function safeArgument(name: string, value: string): [name: string, value: string] {
  return [name, maskValue(name, outlineArgument(name, value))];
}
