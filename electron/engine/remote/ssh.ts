import { spawn } from 'node:child_process';
import { createBirpc } from 'birpc';
import type { EngineCalls, EngineEvents, Query, Reply, RequestName } from '../../../shared/contract/engine';
import { mismatch, noSsh, silence, troubleOf, type Trouble } from './troubles';
import { HEARTBEAT_MS, messagesIn, readGreeting, toBytes } from './wire';

/**
 * All else is the user's own configuration. Forwardings are cleared since no port is to be opened. A login that is shared already is
 * used, but this one never becomes the shared one, since its end would cut the others.
 */
const OPTIONS = [
  'ServerAliveInterval=5',
  'ServerAliveCountMax=4',
  'ConnectTimeout=20',
  'ClearAllForwardings=yes',
  'ControlMaster=no',
  'RemoteCommand=none',
];
/** Quoted for any login shell, csh too. A command's PATH often lacks the user's own folders. */
const START = `sh -c 'PATH="$HOME/tracelane/bin:$PATH:$HOME/.local/bin"; exec tracelane "$@"' sh`;
const KEPT_ERROR_LENGTH = 8000;
/** For ssh to end by itself, and so tell its status. */
const GRACE_MS = 1000;
/** For the engine's first line. At a terminal, ssh may be waiting for a password or a code. */
const START_MS = Number(process.env.TRACELANE_REMOTE_TIMEOUT_S) * 1000 || (process.stderr.isTTY ? 120_000 : 30_000);

export interface Connection {
  /** It throws a `Trouble` if the link ends first. */
  ask<Name extends RequestName>(name: Name, query: Query<Name>, signal?: AbortSignal): Promise<Reply<Name>>;
  ended: Promise<Trouble>;
}

export interface Destination {
  host: string;
  release: string;
  watches: boolean;
}

/** The host is one argument after `--`, and paths travel only inside requests, so neither can become an option or shell code. */
export async function connect(
  { host, release, watches }: Destination,
  events: EngineEvents,
  closing: AbortSignal,
): Promise<Connection> {
  const command = `${process.env.TRACELANE_REMOTE_COMMAND || START} --engine ${watches ? 'watch' : 'once'}`;
  const ssh = spawn('ssh', ['-T', '-x', ...OPTIONS.flatMap((option) => ['-o', option]), '--', host, command], {
    windowsHide: true,
  });
  const stop = (): void => {
    ssh.stdin.end();
    setTimeout(() => ssh.kill(), GRACE_MS).unref();
  };
  let errors = '';
  ssh.stderr.on('data', (chunk: Buffer) => (errors = (errors + chunk.toString()).slice(-KEPT_ERROR_LENGTH)));
  // A write to a link that is down is told by how ssh ends.
  ssh.stdin.on('error', () => {});
  closing.addEventListener('abort', stop);
  const ended = new Promise<Trouble>((resolve) => {
    ssh.on('error', () => resolve(noSsh()));
    ssh.on('close', (status) => resolve(troubleOf(host, status, errors)));
    // A jump host's or a shared login's ssh can outlive this one, and hold its pipes open.
    ssh.on('exit', () => setTimeout(() => [ssh.stdout, ssh.stderr].map((pipe) => pipe.destroy()), GRACE_MS / 4).unref());
  }).finally(() => closing.removeEventListener('abort', stop));

  let isLate = false;
  const deadline = setTimeout(() => {
    isLate = true;
    ssh.stdout.destroy();
  }, START_MS);
  const greeted = await readGreeting(ssh.stdout).catch(() => undefined);
  clearTimeout(deadline);
  if (greeted?.release !== release) {
    stop();
    ssh.stdout.destroy();
    if (isLate) throw silence(host, START_MS / 1000);
    throw greeted ? mismatch(host, greeted.release, release) : await ended;
  }
  let receive: (message: unknown) => void = () => {};
  const calls = createBirpc<EngineCalls, EngineEvents>(events, {
    post: (message) => void ssh.stdin.write(toBytes(message)),
    on: (listener) => void (receive = listener),
    eventNames: ['cancel'],
    timeout: -1,
  });
  void (async () => {
    for await (const message of messagesIn(greeted.rest)) receive(message);
  })().then(stop, stop);
  // No request has this id.
  const heartbeat = setInterval(() => void calls.cancel(0), HEARTBEAT_MS).unref();
  let lastId = 0;
  let trouble: Trouble | undefined = undefined;
  void ended.then((why) => {
    clearInterval(heartbeat);
    calls.$close((trouble = why));
  });

  async function ask<Name extends RequestName>(name: Name, query: Query<Name>, signal?: AbortSignal): Promise<Reply<Name>> {
    if (trouble) throw trouble;
    const id = ++lastId;
    const cancel = (): unknown => trouble ?? calls.cancel(id);
    signal?.addEventListener('abort', cancel);
    try {
      return (await calls.request(id, name, query)) as Reply<Name>;
    } catch (error) {
      throw trouble ?? error;
    } finally {
      signal?.removeEventListener('abort', cancel);
    }
  }
  return { ask, ended };
}
