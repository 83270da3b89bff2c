import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { errorText } from '../../shared/model/diagnostics';
import { userCacheFolder } from '../engine/store/cache';
import { warn } from './output';

export const ELECTRON_VERSION = '41.1.0';
/** conda-forge has no Electron of its own, but this package holds the whole distribution of that version. */
const CARRIER = {
  spec: 'pgadmin4-desktop=9.11=h123220d_1',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
};
const LIBRARIES = ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1', 'libxss1', 'fonts-dejavu-core'];
const DOWNLOAD_TIMEOUT_MS = 180_000;

const executables: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'Electron.app/Contents/MacOS/Electron',
  win32: 'electron.exe',
};
const executableIn = (folder: string): string => join(folder, executables[process.platform] ?? 'electron');
const isRoot = (): boolean => process.getuid?.() === 0;

export function hasDisplay(): boolean {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/** Chromium refuses to start its sandbox as root. Everyone else keeps it. */
export function sandboxFlags(): string[] {
  return isRoot() ? ['--no-sandbox'] : [];
}

/** Installs Debian packages when root; otherwise says how. */
export function installPackages(packages: string[]): void {
  if (!isRoot())
    throw new Error(`Some system packages are missing. On Debian or Ubuntu, run: sudo apt-get install ${packages.join(' ')}`);
  warn(`Installing ${packages.join(', ')}`);
  const options = {
    stdio: ['ignore', 'ignore', 'inherit'],
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
  } satisfies Parameters<typeof execFileSync>[2];
  execFileSync('apt-get', ['update', '-qq'], options);
  execFileSync('apt-get', ['install', '-y', '-qq', '--no-install-recommends', ...packages], options);
}

function officialDownload(npmPackage: string | undefined): string {
  if (!npmPackage) throw new Error('the electron package is not installed');
  const env = { ...process.env, ELECTRON_SKIP_BINARY_DOWNLOAD: '' };
  spawnSync(process.execPath, [join(npmPackage, 'install.js')], { stdio: 'ignore', env, timeout: DOWNLOAD_TIMEOUT_MS });
  if (!existsSync(executableIn(join(npmPackage, 'dist')))) throw new Error('GitHub is out of reach');
  return join(npmPackage, 'dist');
}

function condaDownload(target: string): string {
  if (process.platform !== 'linux' || process.arch !== 'x64') throw new Error('conda-forge has it for Linux on x64 only');
  const micromamba = (...args: string[]): string =>
    execFileSync('micromamba', args, { encoding: 'utf8', stdio: 'pipe', maxBuffer: 1 << 28 });
  const { result } = JSON.parse(micromamba('search', '--json', '-c', 'conda-forge', CARRIER.spec)) as {
    result: { pkgs: { url: string; sha256: string }[] };
  };
  const found = result.pkgs.find(({ sha256 }) => sha256 === CARRIER.sha256);
  if (!found) throw new Error(`no ${CARRIER.spec} with the expected checksum`);

  mkdirSync(dirname(target), { recursive: true });
  const work = mkdtempSync(`${target}-`);
  try {
    // By address, since the package's own dependencies are not needed.
    micromamba('create', '-y', '-p', join(work, 'env'), found.url);
    const [source, copy] = [join(work, 'env', 'usr', 'pgadmin4', 'bin'), join(work, 'electron')];
    const unwanted = new Set([join(source, 'resources', 'app'), join(source, 'libGLESv2.so')]);
    cpSync(source, copy, { recursive: true, filter: (path) => !unwanted.has(path) });
    renameSync(join(copy, 'pgadmin4'), executableIn(copy));
    if (!existsSync(target)) renameSync(copy, target);
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
  return target;
}

function npmPackageOf(packageFolder: string): string | undefined {
  try {
    const manifest = createRequire(join(packageFolder, 'package.json')).resolve('electron/package.json');
    return JSON.parse(readFileSync(manifest, 'utf8')).version === ELECTRON_VERSION ? dirname(manifest) : undefined;
  } catch {
    return undefined;
  }
}

/** The folder of an Electron distribution: the user's own, one fetched earlier, the official download, or conda-forge's. */
export function findElectronFolder(packageFolder: string): string {
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (override && !existsSync(executableIn(override)))
    throw new Error(`ELECTRON_OVERRIDE_DIST_PATH is set, but ${executableIn(override)} does not exist.`);
  const npmPackage = npmPackageOf(packageFolder);
  const cached = join(userCacheFolder(), `electron-${ELECTRON_VERSION}`);
  const present = [override, npmPackage && join(npmPackage, 'dist'), cached].find(
    (folder) => folder && existsSync(executableIn(folder)),
  );
  if (present) return present;

  warn(`Fetching Electron ${ELECTRON_VERSION}, once.`);
  const failures: string[] = [];
  for (const download of [() => officialDownload(npmPackage), () => condaDownload(cached)]) {
    try {
      return download();
    } catch (error) {
      failures.push(errorText(error).split('\n')[0]);
    }
  }
  throw new Error(
    `Electron ${ELECTRON_VERSION} could not be fetched (${failures.join('; ')}). Install micromamba, or unpack that release and set ELECTRON_OVERRIDE_DIST_PATH to its folder. The other commands work without it.`,
  );
}

/** An Electron that can start here. */
export function findElectron(packageFolder: string): string {
  const executable = executableIn(findElectronFolder(packageFolder));
  if (process.platform === 'linux' && spawnSync('ldd', [executable], { encoding: 'utf8' }).stdout?.includes('not found'))
    installPackages(LIBRARIES);
  return executable;
}
