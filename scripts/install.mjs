// Installs the dependencies unless they are as the lock file says. Plain JavaScript, since it runs before any compiler is there.
import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

/** @type {string} */
const stampFile = 'node_modules/.tracelane-lock';
/** @type {string} */
const stamp = createHash('sha256').update(readFileSync('package-lock.json')).digest('hex');

if (!existsSync(stampFile) || readFileSync(stampFile, 'utf8') !== stamp) {
  console.error('Installing dependencies');
  // Standard output is kept for the summary that `npm start` may print.
  // A global install from git builds too, and passes its own settings on.
  execSync('npm ci --include=dev --ignore-scripts --global=false --location=project --prefix . --loglevel=error', {
    stdio: ['ignore', process.stderr, process.stderr],
  });
  writeFileSync(stampFile, stamp);
}
