// Submits the documented script to a real Slurm. No GPU is needed: rocprofv3's stand-in copies a built rank to where it is told.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { simulateJob, writeJob } from '../builders/job';
import { writeFile } from '../builders/rocprofCsv';
import { writeScript } from '../builders/sshServer';

const home = mkdtempSync(join(tmpdir(), 'tracelane-slurm-'));
const bin = join(home, 'tracelane/bin');
const cli = resolve('dist/cli.cjs');
const options = {
  cwd: home,
  encoding: 'utf8',
  timeout: 180_000,
  env: { ...process.env, HOME: home, XDG_CACHE_HOME: '', TRACELANE_CACHE_DIR: '' },
} as const;

function submit(failingTask: string): { traces: string; output: string } {
  writeScript(
    join(bin, 'tracelane'),
    `[ "$SLURM_STEP_ID.$SLURM_PROCID" = 1.${failingTask} ] && exit 9\nexec ${process.execPath} ${cli} "$@"`,
  );
  const { status, stdout, stderr } = spawnSync(
    'sbatch',
    ['--wait', '--parsable', '--nodes=1', 'profile.sbatch', './app'],
    options,
  );
  assert.equal(status, 0, stderr);
  const output = readFileSync(join(home, `slurm-${stdout.trim()}.out`), 'utf8');
  console.log(output);
  return { traces: `traces-${stdout.trim()}`, output };
}

try {
  writeJob(join(home, 'built'), simulateJob({ hosts: 2, ranksPerHost: 4, steps: 50, slowRank: 6 }).ranks);
  writeScript(
    join(bin, 'rocprofv3'),
    `to=$(echo "$5" | sed "s/%rank%/$SLURM_PROCID/")\nmkdir -p "$to" && cp -r "${home}/built/rank$SLURM_PROCID/." "$to"`,
  );
  writeFile(home, 'profile.sbatch', readFileSync('docs/profile.sbatch', 'utf8').replace(/^#SBATCH --gpus.*\n/m, ''));

  const { traces, output } = submit('none');
  assert.deepEqual([...output.matchAll(/^Shard (\d)\/8: 2 files.*; 2 read now/gm)].map(([, shard]) => shard).toSorted(), [
    ...'01234567',
  ]);
  assert.match(output, /^16 files.*; 0 read now/m);
  const entries = (): string[] => readdirSync(join(home, '.cache/tracelane/segments')).toSorted();
  const indexed = entries();
  assert.deepEqual(JSON.parse(execFileSync(process.execPath, [cli, 'ranks', traces, '--json'], options)).slow, [6]);
  assert.deepEqual(entries(), indexed);

  assert.match(submit('3').output, /^16 files.*; 2 read now/m);
  console.log('Eight tasks indexed the job, an opening only read the cache, and a failed task was made up for.');
} finally {
  rmSync(home, { recursive: true, force: true });
}
