import { execFileSync, type ExecFileSyncOptions } from 'node:child_process';
import { closeSync, openSync, readSync } from 'node:fs';
import { warn } from './output';

export const isRoot = (): boolean => process.getuid?.() === 0;

/** npm says which script of which package it is running. */
function checkoutScript(): string | undefined {
  const { npm_package_name: owner, npm_lifecycle_event: script = '' } = process.env;
  return owner === 'tracelane' ? /^(start|test)(?=:|$)/.exec(script)?.[0] : undefined;
}

function agrees(question: string): boolean {
  process.stderr.write(`${question} [y/N] `);
  // Standard input may be set not to block.
  const terminal = openSync('/dev/tty', 'r');
  try {
    const answer = Buffer.alloc(256);
    return /^y(es)?$/i.test(answer.toString('utf8', 0, readSync(terminal, answer)).trim());
  } finally {
    closeSync(terminal);
  }
}

function mayInstall(names: string): boolean {
  if (!isRoot()) return false;
  if (process.stdin.isTTY && process.stderr.isTTY) return agrees(`Tracelane needs ${names}. Install them with apt-get?`);
  const script = checkoutScript();
  if (script) warn(`There is no terminal to ask on, so npm ${script} installs ${names} with apt-get.`);
  return script !== undefined;
}

/** Installs Debian packages if it runs as root and has leave to. Otherwise it says how. */
export function installPackages(packages: string[]): void {
  if (!mayInstall(packages.join(', ')))
    throw new Error(`Some system packages are missing. On Debian or Ubuntu, run as root: apt-get install ${packages.join(' ')}`);
  const options: ExecFileSyncOptions = {
    stdio: ['ignore', 'ignore', 'inherit'],
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
  };
  execFileSync('apt-get', ['update', '-qq'], options);
  execFileSync('apt-get', ['install', '-y', '-qq', '--no-install-recommends', ...packages], options);
}
