import { classifyKernel, type KernelClass, type NameRule } from '../../../../shared/model/nameRules';
import { readableName } from '../../codecs/demangle';
import { perName } from '../../store/perName';
import { Segment } from '../../store/segment';
import type { SourceTrack } from './model';

const known = new WeakMap<NameRule[], (segment: Segment) => (name: number) => KernelClass>();

/** What each name of a file is, if a kernel has it. */
export function classesIn(rules: NameRule[], segment: Segment): (name: number) => KernelClass {
  const classes = known.get(rules) ?? perName((name) => classifyKernel(rules, name, readableName(name)));
  known.set(rules, classes);
  return classes(segment);
}

/** The names of the collectives that a track can hold. */
export function collectiveNames(rules: NameRule[], { stored, source: { segment } }: SourceTrack): number[] {
  const classOf = classesIn(rules, segment);
  return stored.kind === 'kernel' ? segment.manifest.kernelNames.filter((name) => classOf(name).family === 'collective') : [];
}
