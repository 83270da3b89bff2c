const SECRET_WORD = String.raw`[\w.-]{0,40}(?:token|secret|passw|passphrase|credential|auth|key|cookie)[\w.-]{0,40}`;
const VALUE = String.raw`(?:"[^"\n]*"|'[^'\n]*'|[^\s"',]+)`;

const patterns: [RegExp, string][] = [
  [/\b(Bearer|Basic) +[\w.~+/=-]{8,}/g, '$1 ***'],
  // --api-key VALUE, also as two items of a printed list.
  [new RegExp(String.raw`((?<![\w-])--?${SECRET_WORD}(?:['"], +| +))(?!-)${VALUE}`, 'gi'), '$1***'],
  [new RegExp(String.raw`((?<![\w.])${SECRET_WORD}["']?(?:=|: +))${VALUE}`, 'gi'), '$1***'],
  [/(:\/\/)[^\s/@]+@/g, '$1***@'],
  [/\b(?:hf_|gh[pousr]_|github_pat_|sk-|glpat-|xox[abp]-|AKIA|eyJ)[\w.-]{12,}/g, '***'],
];

/** Hides what looks like a credential in a command line or a log. */
export function maskSecrets(text: string): string {
  return patterns.reduce((masked, [pattern, replacement]) => masked.replace(pattern, replacement), text);
}

/** A command's program, scripts, option names and small numbers. Any other word may be a credential, and becomes `…`. */
export function outlineCommand(command: string): string {
  const words = maskSecrets(command.trim()).split(/\s+/).slice(0, 200);
  const program = words.findIndex((word) => !word.includes('='));
  const kept = words.map((word, index) => {
    if (index === program || /^(--?|-\w|--[a-z][\w-]{0,40}(=\d{1,8})?|\d{1,8}|[\w./-]+\.(py|sh))$/i.test(word)) return word;
    return `${/^(--[a-z][\w-]{0,40}|[A-Z_]{1,40})=/.exec(word)?.[0] ?? ''}…`;
  });
  return kept.join(' ').replace(/ …( …)+/g, ' …');
}
