/** `1,234,567` and its kin. A single dot or comma could as well mark a fraction. */
const GROUPED = /^\d{1,3}(?:([,.])\d{3}(?:\1\d{3})+|([ '’\u00a0\u202f])\d{3}(?:\2\d{3})*)$/;
/** What a spreadsheet puts around a number that it is to keep as text. */
const KEPT_AS_TEXT = /^(?:'|="?|\+)|"$/g;

export interface ParsedInteger {
  value: bigint;
  /** False if it was written with an exponent or a fraction, which a spreadsheet does when it rounds. */
  exact: boolean;
}

/** `1,234` or `1.234`: a thousand and more, or one and a bit. */
const ONE_GROUP = /^-?[1-9]\d{0,2}([,.])\d{3}$/;

/** Spreadsheets separate columns with semicolons where the decimal mark is a comma. */
function decimalMarkFor(delimiter: string): string {
  return delimiter === ';' ? ',' : '.';
}

/** A whole number as rocprofv3 or a spreadsheet writes it; nothing if it is none, or if it can be read two ways. */
export function parseInteger(cell: string, delimiter: string): ParsedInteger | undefined {
  const text = cell.trim().replace(KEPT_AS_TEXT, '');
  const mark = ONE_GROUP.exec(text)?.[1];
  if (text.startsWith('-') || (mark === decimalMarkFor(delimiter) && text.endsWith('000'))) return undefined;
  if (mark || /^\d{1,30}$/.test(text) || GROUPED.test(text)) return { value: BigInt(text.replace(/\D/g, '')), exact: true };
  const match = /^(\d{1,30})(?:[.,](\d{0,30}))?(?:e\+?(\d{1,2}))?$/i.exec(text);
  if (!match) return undefined;
  const [, whole, fraction = '', exponent = '0'] = match;
  return { value: (BigInt(whole + fraction) * 10n ** BigInt(exponent)) / 10n ** BigInt(fraction.length), exact: false };
}

/** A decimal number with either decimal mark; NaN if it is none, or if it can be read two ways. */
export function parseDecimal(cell: string, delimiter: string): number {
  const text = cell.trim().replace(KEPT_AS_TEXT, '');
  const mark = ONE_GROUP.exec(text)?.[1];
  if (mark && mark !== decimalMarkFor(delimiter)) return NaN;
  if (/^-?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text)) return Number(text);
  if (/^-?\d+,\d+(e[+-]?\d+)?$/i.test(text)) return Number(text.replace(',', '.'));
  if (GROUPED.test(text)) return Number(text.replace(/\D/g, ''));
  const match = /^(-?\d{1,3}(?:([,. '’\u00a0\u202f])\d{3})+)(?!\2)[.,](\d+)$/.exec(text);
  return match ? Number(`${match[1].replaceAll(match[2], '')}.${match[3]}`) : NaN;
}

/** The number that some bytes spell, or -1 unless all are digits. It takes four at a time, being the import's hottest loop. */
export function parseDigits(view: DataView, from: number, to: number): number {
  // The first word has the digits that are left over, shifted so that zeros lead. It may reach three bytes past the number.
  const lead = ((to - from - 1) & 3) + 1;
  let digits = to > from ? (view.getInt32(from, true) ^ 0x30303030) << (32 - 8 * lead) : 0;
  let value = 0;
  for (let at = from + lead; ; at += 4) {
    if ((digits | (digits + 0x06060606)) & 0xf0f0f0f0) return -1;
    const pairs = (Math.imul(digits, 10) + (digits >>> 8)) & 0x00ff00ff;
    value = value * 10_000 + ((pairs & 0xff) * 100 + (pairs >>> 16));
    if (at >= to) return value;
    digits = view.getInt32(at, true) ^ 0x30303030;
  }
}
