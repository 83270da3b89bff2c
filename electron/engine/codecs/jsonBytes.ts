// What the bytes of JSON are, for those that find its values before JSON.parse reads them.
export const QUOTE = 0x22;
export const BACKSLASH = 0x5c;
export const COMMA = 0x2c;
export const COLON = 0x3a;
export const NEWLINE = 0x0a;
export const OPEN_ARRAY = 0x5b;
export const CLOSE_ARRAY = 0x5d;
export const OPEN_OBJECT = 0x7b;
export const CLOSE_OBJECT = 0x7d;
/** A number this long may have more digits than a double, so it is handed over as a string. */
export const LONG_NUMBER = 16;

export const PLAIN = 0;
export const SPACE = 1;
export const STRING = 2;
export const OPEN = 3;
export const CLOSE = 4;
export const SEPARATOR = 5;
export const classes = new Uint8Array(256);
classes.fill(SPACE, 0, 0x21);
classes[QUOTE] = STRING;
classes[OPEN_ARRAY] = classes[OPEN_OBJECT] = OPEN;
classes[CLOSE_ARRAY] = classes[CLOSE_OBJECT] = CLOSE;
classes[COMMA] = classes[COLON] = SEPARATOR;

/** Nothing if it is no JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function isNumberStart(byte: number): boolean {
  return byte === 0x2d || (byte >= 0x30 && byte <= 0x39);
}
