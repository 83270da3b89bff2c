export interface Finding {
  what: string;
  measured: string;
  /** A finding without a target is only reported. */
  target?: string;
  met?: boolean;
}

export const seconds = (ms: number): string => `${(ms / 1000).toFixed(2)} s`;

export function memoryFinding(what: string, bytes: number): Finding {
  return { what, measured: `${Math.round(bytes / 1e6)} MB`, target: 'under 1,000 MB', met: bytes < 1e9 };
}

export function printFinding({ what, measured, target, met }: Finding): void {
  console.log(`${what.padEnd(50)} ${measured.padEnd(44)} ${target ? `${met ? 'ok  ' : 'MISS'} ${target}` : ''}`.trimEnd());
}
