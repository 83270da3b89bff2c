import { formatCount, plural } from '../../../../../shared/base/text';
import type { Problem } from '../../../../../shared/model/diagnostics';
import type { ByteRange } from '../../../codecs/binary';
import { MOST_MARKERS, type StreamRecorder } from './streamRecorder';

export interface StreamPlace {
  /** Such as "shader engine 2". */
  name: string;
  stream: ByteRange;
  /** How to get a larger buffer from the tool that wrote it. */
  bufferRemedy: string;
  isBufferFull?: boolean;
}

/** All that is doubtful about one decoded stream. */
export function problemsOf(recorder: StreamRecorder, { name, stream, bufferRemedy, isBufferFull }: StreamPlace): Problem[] {
  const { end, losses, slots, strayedCount, isOverLimit, unknownMarkerCount } = recorder;
  const { damage } = end;
  const problems: (Problem | false | undefined)[] = [
    damage && {
      code: 'decode-failed',
      severity: damage.stopped ? 'error' : 'warning',
      cause:
        `The stream of ${name} is damaged at or before byte ${formatCount(stream.offset + damage.byte)}: ${damage.why}. ` +
        (damage.stopped ? 'Decoding stopped, and the waves before that are kept.' : 'Later waves may be wrong.'),
      remedy: 'Copy the file again, or record it again.',
    },
    losses.count > 0 && {
      code: 'packet-lost',
      count: losses.count,
      cause: `The GPU lost trace packets on ${name}, first at cycle ${formatCount(losses.firstCycle)}, so later waves and instructions are incomplete.`,
      remedy: 'Trace fewer shader engines, SIMDs or counters, so that the GPU can write as fast as it traces.',
    },
    (isBufferFull || (slots.unendedCount > 0 && !damage?.stopped)) && {
      code: 'buffer-full',
      cause:
        `The stream of ${name} ends at byte ${formatCount(stream.offset + stream.length)}` +
        (isBufferFull ? ', where its buffer ends' : '') +
        (slots.unendedCount ? `, with ${plural(slots.unendedCount, 'wave')} still running` : '') +
        '. Its buffer was full, the capture was stopped or the file is cut, so later work is missing.',
      remedy: bufferRemedy,
    },
    strayedCount > 0 && {
      code: 'code-mismatch',
      count: strayedCount,
      cause: `On ${name}, a wave’s instructions stop matching its code. Its later ones count by class, but for no line.`,
      remedy: 'Check that the code objects are those of this run.',
    },
    unknownMarkerCount > 0 && {
      code: 'records-skipped',
      count: unknownMarkerCount,
      cause: `The stream of ${name} has markers of an unknown kind, which are not shown.`,
      remedy: 'Waves and their times are not affected.',
    },
    isOverLimit && {
      code: 'limit-exceeded',
      cause: `The stream of ${name} has over ${formatCount(MOST_MARKERS)} markers or launches. Later ones were not read; their waves were.`,
      remedy: 'Record a shorter stretch.',
    },
  ];
  return problems.flatMap((problem) => problem || []);
}
