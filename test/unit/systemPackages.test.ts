import { execFileSync } from 'node:child_process';
import { afterEach, expect, test, vi } from 'vitest';
import { installPackages } from '../../electron/cli/common/systemPackages';

const terminal = vi.hoisted(() => ({ typed: '' }));
vi.mock('node:child_process', () => ({ execFileSync: vi.fn() }));
vi.mock('node:fs', () => ({ openSync: () => 0, closeSync: () => {}, readSync: (_, buffer) => buffer.write(terminal.typed) }));

afterEach(() => {
  process.stdin.isTTY = process.stderr.isTTY = false;
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

function attempt({ uid = 0, typed, owner = 'tracelane', script = '' }) {
  let said = '';
  vi.mocked(execFileSync).mockClear();
  vi.spyOn(process, 'getuid').mockReturnValue(uid);
  vi.spyOn(process.stderr, 'write').mockImplementation((text) => Boolean((said += text)));
  vi.stubEnv('npm_package_name', owner);
  vi.stubEnv('npm_lifecycle_event', script);
  process.stdin.isTTY = process.stderr.isTTY = typed !== undefined;
  terminal.typed = typed;
  try {
    installPackages(['xvfb']);
  } catch (error) {
    said += error.message;
  }
  return [vi.mocked(execFileSync).mock.calls.some(([, args]) => args.includes('xvfb')), said];
}

test.each([
  [{ typed: 'y\n' }, true, 'Install them with apt-get? [y/N]'],
  [{ typed: '\n', script: 'start' }, false, 'apt-get install xvfb'],
  [{}, false, 'apt-get install xvfb'],
  [{ script: 'start' }, true, 'npm start installs xvfb'],
  [{ script: 'test:e2e' }, true, 'npm test installs xvfb'],
  [{ script: 'bench' }, false, 'apt-get install xvfb'],
  [{ script: 'test', owner: 'someone-elses' }, false, 'apt-get install xvfb'],
  [{ script: 'test', uid: 1000 }, false, 'apt-get install xvfb'],
])('with %j, it installs: %s', (setting, installs, said) =>
  expect(attempt(setting)).toEqual([installs, expect.stringContaining(said)]),
);
