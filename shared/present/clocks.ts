import { max } from 'd3-array';
import { plural } from '../base/text';
import { formatDuration } from '../base/timeText';
import { partsHosts, referenceOf, type ClockInfo, type ClockMethod } from '../model/clocks';

const methodTitles: Record<ClockMethod, string> = {
  reference: 'the reference',
  estimated: 'from collectives',
  recorded: 'as recorded',
  manual: 'set by hand',
  unaligned: 'not aligned',
};

export const CLOCK_METHOD =
  'A collective ends on all its ranks at about the same moment, so a host’s offset is the median difference of those ends. ' +
  'None can end before its last rank has begun, which bounds the error; drift over the run is added to it.';

export function describeMethod(method: ClockMethod, why: string | null): string {
  return methodTitles[method] + (why ? `: ${why}` : '');
}

/** Exact, since boot times lie weeks apart. */
export function formatClockOffset(offsetNs: string): string {
  const digits = offsetNs.replace('-', '').padStart(10, '0');
  return `${offsetNs.startsWith('-') ? '-' : '+'}${digits.slice(0, -9)}.${digits.slice(-9).replace(/(\d{3})(?=\d)/g, '$1 ')} s`;
}

/** Why a host cannot be given an offset against the reference, if it cannot. */
export function offsetRefusal(clocks: ClockInfo[], host: string, offsetNs: string): string | undefined {
  const clock = clocks.find((one) => one.host === host);
  const reference = referenceOf(clocks);
  if (clocks.length < 2) return 'This run has one host, so there is no offset to set.';
  if (!clock) return `This run has no host named ${host}. Its first is ${clocks[0].host}.`;
  if (clock === reference) return `${host} is the reference. Give the other hosts their offsets against it.`;
  const first = BigInt(clock.firstNs);
  const referenceFirst = BigInt(reference.firstNs);
  if (!partsHosts(first, referenceFirst, BigInt(offsetNs))) return undefined;
  return `That puts ${host} over a day away from ${reference.host}. Give what its clock reads less what that of ${reference.host} reads; their first events would meet at ${formatClockOffset(String(first - referenceFirst))}.`;
}

/** How far times compare across a run's hosts; nothing if it has one. */
export function describeClocks(clocks: ClockInfo[]): string | undefined {
  const count = (wanted: ClockMethod): number => clocks.filter(({ method }) => method === wanted).length;
  if (clocks.length < 2) return undefined;
  if (count('unaligned') >= clocks.length - 1) return 'Hosts are not aligned';
  if (count('unaligned')) return `${plural(count('unaligned'), 'host is', 'hosts are')} not aligned`;
  const errorNs = max(clocks, ({ evidence }) => evidence?.errorNs);
  if (errorNs === undefined) return 'Hosts are aligned by hand';
  return `Clocks agree within ±${formatDuration(errorNs)}${count('manual') ? `, but for ${count('manual')} set by hand` : ''}`;
}
