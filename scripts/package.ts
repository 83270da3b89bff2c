// Packs the built app for Linux: tsx scripts/package.ts [OUTPUT_FOLDER]
import { execFileSync } from 'node:child_process';
import { findElectronFolder } from '../electron/cli/runtime';

const output = process.argv[2] ? [`--config.directories.output=${process.argv[2]}`] : [];
execFileSync('electron-builder', ['--linux', `--config.electronDist=${findElectronFolder(process.cwd())}`, ...output], {
  stdio: 'inherit',
});
