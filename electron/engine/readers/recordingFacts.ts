import { cutEnd } from '../../../shared/base/text';
import { outlineCommand } from '../../../shared/model/commandOutline';
import type { Sink } from './reader';

export const COMMAND_FACT = 'Command';

/** The versions that a file names, and its command without whatever can be a secret. */
export function tellRecording(sink: Sink, command: string, versions: Record<string, string>): void {
  const facts = Object.entries({ [COMMAND_FACT]: command && outlineCommand(command), ...versions })
    .filter(([, value]) => value)
    .map(([label, value]): [string, string] => [label, cutEnd(value, 600)]);
  if (facts.length) sink.facts([{ title: 'Recording', facts }]);
}
