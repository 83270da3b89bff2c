import { basename } from 'node:path';
import { stemOf } from '../common/fileNames';
import type { WorkloadPass } from '../common/identity';

const PASS_STEM = /^(timestamps|(results_)?(pmc_perf.*|SQC?_.*))$/i;
const ORIGINAL_NAME = /^(timestamps|(results_)?(pmc_perf(_\d+)?|(pmc_perf_)?SQC?_[A-Z_]+))\.csv(\.gz)?$/;

export function workloadPassOf(path: string): WorkloadPass {
  const stem = stemOf(path);
  const isJoined = /^pmc_perf$/i.test(stem);
  const isTiming = /^timestamps$/i.test(stem);
  return {
    name: stem.replace(/^results_/, ''),
    // The joined file goes last: its times can be means over passes, at which nothing ran.
    order: `${isJoined ? 2 : Number(!isTiming)} ${stem}`,
    isJoined,
    isNamedAsPass: PASS_STEM.test(stem),
    isOriginal: ORIGINAL_NAME.test(basename(path)),
  };
}
