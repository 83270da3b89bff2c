import type { Reader } from '../reader';
import { ceilingsHeader, readCeilings, readSystem, systemHeader } from './descriptions';
import { readResults, resultsNearMiss, resultsTable } from './results';

export const COMPUTE_FORMAT = 'rocprof v1, v2 or rocprof-compute CSV';

/** The tables of an Omniperf or rocprof-compute workload, which are the results of rocprof v1 and rocprofv2. */
export const computeReader: Reader = {
  recognise(head) {
    const content =
      (resultsTable(head) && 'dispatches and counters') ??
      (systemHeader(head) && 'system description') ??
      (ceilingsHeader(head) && 'measured ceilings');
    return content === undefined ? undefined : { format: COMPUTE_FORMAT, content, urgency: 2 };
  },
  nearMiss: resultsNearMiss,
  async read(source, sink) {
    const { head } = source;
    const table = resultsTable(head);
    if (table) return readResults(source, sink, table);
    const [system, ceilings] = [systemHeader(head), ceilingsHeader(head)];
    const evidence = system ? readSystem(system, head, sink) : ceilings && readCeilings(ceilings, head, sink);
    if (evidence) sink.evidence(evidence);
  },
};
