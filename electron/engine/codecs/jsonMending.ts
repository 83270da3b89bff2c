// What profilers write that is not JSON, though its meaning is plain.

const STRING_OR_WORD = /"(?:[^"\\]|\\[^])*"|(?<=[:,[])[+-]?(?:inf(?:inity)?|nan)(?=[,\]}])/gi;
const VALID_ESCAPE = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/g;

/** One backslash that starts no escape shows that the writer escaped none, as in a Windows path. */
function mendString(text: string): string {
  return text.replace(VALID_ESCAPE, '').includes('\\') ? JSON.stringify(text.slice(1, -1)) : text;
}

/** Makes `null` of a bare `inf` or `nan`, and text of unescaped backslashes. The value must be without spaces outside its strings. */
export function mendJson(text: string): string {
  return text.replace(STRING_OR_WORD, (token) => (token.startsWith('"') ? mendString(token) : 'null'));
}
