import { dirname, join } from 'node:path';
import type { Dialect } from '../../store/manifest';
import type { Format } from '../common/format';
import { usualIdentity } from '../common/identity';
import { ceilingsHeader, readCeilings, readSystem, systemHeader } from './descriptions';
import { workloadPassOf } from './passFiles';
import { readResults, resultsNearMiss, resultsTable } from './results';

const dialect: Dialect = { id: 'compute', title: 'rocprof v1, v2 or rocprof-compute CSV', isReplayed: true };

/** The tables of an Omniperf or rocprof-compute workload, which are the results of rocprof v1 and rocprofv2. */
export const computeFormat: Format = {
  name: 'compute',
  identify: (place) => ({ ...usualIdentity(place), workloadPass: workloadPassOf(place.path) }),
  describes: (path, opened) => path === join(dirname(opened), 'sysinfo.csv'),
  recognise(head) {
    const content =
      (resultsTable(head) && 'dispatches and counters') ??
      (systemHeader(head) && 'system description') ??
      (ceilingsHeader(head) && 'measured ceilings');
    return content === undefined ? undefined : { dialect, content, urgency: 2 };
  },
  nearMiss: resultsNearMiss,
  async read(source, sink) {
    const { head } = source;
    const table = resultsTable(head);
    if (table) return readResults(source, sink, table);
    const system = systemHeader(head);
    const ceilings = ceilingsHeader(head);
    const evidence = system ? readSystem(system, head, sink) : ceilings && readCeilings(ceilings, head, sink);
    if (evidence) sink.about.evidence(evidence);
  },
};
