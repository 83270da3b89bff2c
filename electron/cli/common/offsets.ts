import { InvalidArgumentError, type Command } from 'commander';
import type { TimeRange } from '../../../shared/base/axis';
import { parseOffset } from '../../../shared/base/timeText';
import { UsageError } from './output';

interface Offset {
  value: number;
  isCycles: boolean;
}

export interface RangeOptions {
  from?: Offset;
  to?: Offset;
}

function parseTime(text: string): Offset {
  const cycles = /^(\d+)\s*cycles$/.exec(text.trim());
  const value = cycles ? Number(cycles[1]) : parseOffset(text);
  if (value === undefined)
    throw new InvalidArgumentError(
      'Give an offset from the start of the run with its unit (ns, us, ms, s, min, h or cycles), such as 1.5ms.',
    );
  return { value, isCycles: cycles !== null };
}

export function addRangeOptions(command: Command): Command {
  return command
    .option('--from <T>', 'start of the range, such as 1.5ms', parseTime)
    .option('--to <T>', 'end of the range', parseTime)
    .hook('preAction', (own) => {
      const { from, to } = own.opts<RangeOptions>();
      if (to && to.value <= (from?.value ?? 0)) throw new UsageError('--to must be later than --from.');
    });
}

export function rangeIn({ from, to }: RangeOptions, isCycles: boolean): { fromNs?: number; toNs?: number } {
  if ([from, to].some((offset) => offset?.value && offset.isCycles !== isCycles))
    throw new UsageError(
      isCycles ? 'This counts in cycles; give a range such as --from 2000cycles.' : 'Give the range in units of time.',
    );
  return { fromNs: from?.value, toNs: to?.value };
}

/** The range with both of its ends, if either was given. */
export function closedRange(options: RangeOptions, isCycles: boolean): TimeRange | undefined {
  const { fromNs = -Infinity, toNs = Infinity } = rangeIn(options, isCycles);
  return options.from || options.to ? { fromNs: Math.max(fromNs, -4e18), toNs: Math.min(toNs, 4e18) } : undefined;
}
