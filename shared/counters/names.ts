// How counter names relate to each other.

/** Sums, over time, whichever counter is in the register before it. */
export const ACCUMULATOR = 'SQ_ACCUM_PREV_HIRES';

export function isCounterName(text: string): boolean {
  return /^[A-Za-z_]\w{0,199}(\[\d{1,4}\])?$/.test(text);
}

/** A counter of how many things are in flight, which means something only once it is accumulated. */
export function isLevelCounter(name: string): boolean {
  return /^SQC?_\w*LEVEL/.test(name) && !name.endsWith('_ACCUM');
}

export function accumulatedName(level: string): string {
  return `${level}_ACCUM`;
}

export function levelOf(name: string): string | undefined {
  const level = name.replace(/_ACCUM$/, '');
  return level !== name && isLevelCounter(level) ? level : undefined;
}

export function channelOf(name: string): number | undefined {
  const match = /\[(\d+)\]$/.exec(name);
  return match ? Number(match[1]) : undefined;
}

/** `X` for `X`, `X_sum` and `X[i]`. */
export function familyOf(name: string): string {
  return name.replace(/(_sum|\[\d+\])$/, '');
}

export function channelsPerXcd(arch: string | null): number {
  return arch === 'gfx908' || arch === 'gfx90a' ? 32 : 16;
}

/** `NAME:device=N` asks for a counter on one GPU only. */
export function splitDevice(request: string): { name: string; device?: number } {
  const [name, device] = request.split(':device=');
  return { name, device: device === undefined ? undefined : Number(device) };
}

/** What the same event is called on other architectures. */
export function otherSpellings(name: string): string[] {
  const spellings = [
    name.replace('TCC_EA_', 'TCC_EA0_'),
    name.replace(/TCC_EA[01]_/, 'TCC_EA_'),
    name.replace('TCC_EA1_', 'TCC_EA0_'),
  ];
  return spellings.filter((other) => other !== name);
}

/** rocprofv3 adds up a counter's instances, so its `X` is `X_sum`. */
export function withoutSum(name: string): string {
  return name.endsWith('_sum') ? name.slice(0, -'_sum'.length) : name;
}
