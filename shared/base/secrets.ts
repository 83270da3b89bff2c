const SECRET_STEM = 'token|secret|passw|passphrase|credential|auth|key|cookie';
const SECRET_WORD = String.raw`[\w.-]{0,40}(?:${SECRET_STEM})[\w.-]{0,40}`;
const TOKEN_HEAD = 'hf_|gh[pousr]_|github_pat_|sk-|glpat-|xox[abp]-|AKIA|eyJ';
const VALUE = String.raw`(?:"[^"\n]*"|'[^'\n]*'|[^\s"',]+)`;

const patterns: [RegExp, string][] = [
  [/\b(Bearer|Basic) +[\w.~+/=-]{8,}/g, '$1 ***'],
  // --api-key VALUE, also as two items of a printed list.
  [new RegExp(String.raw`((?<![\w-])--?${SECRET_WORD}(?:['"], +| +))(?!-)${VALUE}`, 'gi'), '$1***'],
  [new RegExp(String.raw`((?<![\w.])${SECRET_WORD}["']?(?:=|: +))${VALUE}`, 'gi'), '$1***'],
  [/(:\/\/)[^\s/@]+@/g, '$1***@'],
  [new RegExp(String.raw`\b(?:${TOKEN_HEAD})[\w.-]{12,}`, 'g'), '***'],
];

/** Each pattern needs one of these. Most texts have none, and this is far quicker to test. */
const HINT = new RegExp(`${SECRET_STEM}|${TOKEN_HEAD}|bearer|basic|://`, 'i');

/** Hides what looks like a credential in a command line or a log. */
export function maskSecrets(text: string): string {
  if (!HINT.test(text)) return text;
  return patterns.reduce((masked, [pattern, replacement]) => masked.replace(pattern, replacement), text);
}

/** Models have many figures whose names sound secret: `num_tokens`, `max_key_len`, `num_key_value_heads`. */
const COUNT_NAME = /tokens|(^|[^a-z])(n|num|max|min)[^a-z]|(count|len|length|size|heads|dim|index)$/i;
const COUNTS = /^\[?\d{1,9}(, ?\d{1,9})*\]?$/;

/** The value of a named setting, masked if its name or its shape is that of a credential. */
export function maskValue(name: string, value: string): string {
  if (!HINT.test(name) && !HINT.test(value)) return value;
  if (COUNTS.test(value) && COUNT_NAME.test(name)) return value;
  const masked = maskSecrets(`${name}=${value}`);
  return masked.startsWith(`${name}=`) ? masked.slice(name.length + 1) : '***';
}

export function mentionsSecret(text: string): boolean {
  return new RegExp(`${SECRET_WORD}|login|bearer|\\bpwd?\\b`, 'i').test(text);
}
