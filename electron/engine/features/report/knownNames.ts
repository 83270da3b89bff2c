// The hosts and users that texts give away by their form.
import { isCommonWord, isHostName } from './privateWords';

const userSigns = [
  /[/\\](?:home\d?|users?|u)[/\\]+([\p{L}\p{N}_.-]+)/giu,
  /(?<![\w.-])([a-z][\w.-]*)@[a-z\d][\w.-]*/gi,
  /(?<![\w-])(?:--)?(?:user(?:name)?|logname)(?:=|: |(?<=--\w+) )([a-z][\w.-]*)/gi,
  /(?<!\S)~([a-z][\w.-]*)\//gi,
];
const hostSigns = [
  /(?<![\w.-])[a-z][\w.-]*@([a-z\d][\w.-]*[a-z\d])/gi,
  /(?<![\w-])(?:--)?(?:host(?:name)?|master[_-]addr|nodelist|rdzv[_-]endpoint)(?:=|: |(?<=--[\w-]+) )([a-z][\w.-]*[a-z\d])/gi,
  // A port follows. `size:4096` has the same form, so the name must have a digit or a dash, or a word before it must point to a place.
  /(?<![\w.-])([a-z]+[\d-][\w-]*):\d{4,5}\b/gi,
  /\b(?:to|from|on|at|peer|host|server|node|master)[ =]([a-z][\w-]*):\d{2,5}\b/gi,
];
const DOTTED = /(?<![\w./-])([a-z][\w-]*(?:\.[\w-]+)+)(:\d{2,5}\b)?/gi;

export function namesIn(texts: Iterable<string>): { hosts: Set<string>; users: Set<string> } {
  const hosts = new Set<string>();
  const users = new Set<string>();
  for (const text of texts) {
    if (!/[/\\@=:.]|--/.test(text)) continue;
    for (const sign of userSigns) for (const [, name] of text.matchAll(sign)) users.add(name);
    for (const sign of hostSigns) for (const [, name] of text.matchAll(sign)) if (!isCommonWord(name)) hosts.add(name);
    for (const [, name, port] of text.matchAll(DOTTED)) if (isHostName(name, port !== undefined)) hosts.add(name);
  }
  return { hosts, users };
}
