import { cutEnd } from '../../../../shared/base/text';
import { outlineCommand } from '../../../../shared/model/commandOutline';
import { withValue, type RecordedFact } from '../../../../shared/model/facts';
import type { Sink } from './sink';

/** The versions that a file names, and its command without whatever can be a secret. */
export function tellRecording(sink: Sink, command: string, versions: RecordedFact[]): void {
  const facts: RecordedFact[] = [['Command', command && outlineCommand(command), 'command'], ...versions];
  const known = facts.filter(([, value]) => value).map((fact) => withValue(fact, cutEnd(fact[1], 600)));
  if (known.length) sink.about.facts([{ title: 'Recording', role: 'recording', facts: known }]);
}
