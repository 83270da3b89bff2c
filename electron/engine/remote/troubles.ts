import { version } from '../../../package.json';
import { maskSecrets } from '../../../shared/base/secrets';
import { cutEnd, printable } from '../../../shared/base/text';
import type { Problem } from '../../../shared/model/diagnostics';

const ARCHIVE = `tracelane-${version}-linux-x64-headless.tar.gz`;
const INSTALL =
  `Copy ${ARCHIVE} there, and run: mkdir -p ~/tracelane && tar -xzf ${ARCHIVE} -C ~/tracelane --strip-components=1. ` +
  'If it is installed elsewhere, set TRACELANE_REMOTE_COMMAND here to the command that starts it there.';

/** Why a link cannot be made, or has ended. */
export class Trouble extends Error {
  readonly problem: Problem;
  /** Whether trying again by itself is of no use. After a refused login, it could lock the account. */
  readonly isLasting: boolean;

  constructor(cause: string, remedy: string, isLasting = true) {
    super(`${cause} ${remedy}`);
    this.problem = { code: 'remote-failed', cause, remedy };
    this.isLasting = isLasting;
  }
}

export function noSsh(): Trouble {
  return new Trouble('This machine has no ssh program on its PATH.', 'Install the OpenSSH client.');
}

export function silence(host: string, seconds: number): Trouble {
  return new Trouble(
    `Tracelane on ${host} did not answer within ${seconds} s. A login script that starts another shell, such as "exec tcsh", or that asks a question, does this.`,
    `Check that "ssh ${host} echo ok" prints ok and ends, and let that script act only in interactive shells. If the login is just slow, raise TRACELANE_REMOTE_TIMEOUT_S.`,
  );
}

export function mismatch(host: string, theirs: string, ours: string): Trouble {
  const [far, near] = [theirs, ours].map((release) => printable(cutEnd(release, 40)).replace(/ (.*)/, ' (build $1)'));
  return new Trouble(`${host} has Tracelane ${far}, and this is ${near}. Both ends must be the same.`, INSTALL);
}

/** From how ssh ended. Its own failures have status 255; any other is the remote command's. */
export function troubleOf(host: string, status: number | null, errors: string): Trouble {
  const lines = errors.split(/[\r\n]+/).filter((line) => line.trim());
  const quote = (line = lines.at(-1)): string =>
    line ? ` (${cutEnd(printable(maskSecrets(line.trim())), 200).replace(/\.$/, '')})` : '';
  const saying = (pattern: RegExp): string | undefined => lines.findLast((line) => pattern.test(line));
  const byHand = `Run "ssh ${host}" in a terminal`;
  if (status === 255 || status === null) {
    const refusal = saying(/Permission denied \(|authentication fail/i);
    if (saying(/Host key verification failed/))
      return new Trouble(
        `ssh does not trust the key of ${host}, which is new or has changed.`,
        `${byHand} once, and check the key that it shows.`,
      );
    if (refusal)
      return new Trouble(
        `${host} refused the login${quote(refusal)}.`,
        `${byHand} to check the user and the key. If it asks for a password or a code, load a key with ssh-add, or keep that login open and share it with ControlMaster in ~/.ssh/config.`,
      );
    return new Trouble(
      `The link to ${host} is down${quote()}.`,
      `Check the name, the network and any VPN. ${byHand} to see more.`,
      false,
    );
  }
  if (status === 127)
    return new Trouble(`Tracelane is not installed on ${host}, or not on the PATH that ssh gives a command${quote()}.`, INSTALL);
  if (saying(/unknown option '--engine'/))
    return new Trouble(`The Tracelane on ${host} is too old to be opened over ssh.`, INSTALL);
  return new Trouble(
    `Tracelane on ${host} stopped with status ${status}${quote(saying(/error|not found/i))}.`,
    'Run "tracelane --version" there to see why. A login node may also limit memory and time; then index in a job first.',
    false,
  );
}
