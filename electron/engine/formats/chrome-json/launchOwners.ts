import { PagedNumbers } from '../common/pagedNumbers';
import type { LinkSink } from '../common/sink';

/** Clocks differ by less. An operator that is further from a launch has its id only by chance. */
const MOST_SKEW_NS = 10e6;

/**
 * PyTorch times operators and HIP calls with two clocks, and gives a call the `External id` of the operator that made it. If any launch
 * lies outside its operator, the clocks differ, and the ids must say whose each launch is.
 */
export class LaunchOwners {
  private readonly starts = new PagedNumbers();
  private readonly ends = new PagedNumbers();
  private readonly threads = new PagedNumbers();
  /** Four numbers for each: its id, thread, track and start. */
  private readonly launches: number[] = [];

  addOperator(id: number, thread: number, start: number, end: number): void {
    this.starts.set(id, start);
    this.ends.set(id, end);
    this.threads.set(id, thread);
  }

  addLaunch(id: number, thread: number, track: number, start: number): void {
    this.launches.push(id, thread, track, start);
  }

  finish(links: LinkSink): void {
    let isSkewed = false;
    this.each((_track, start, from, to) => (isSkewed ||= start < from || start > to));
    if (isSkewed) this.each((track, start, from, to) => links.owner(track, start, from, to));
  }

  private each(visit: LinkSink['owner']): void {
    const { launches } = this;
    for (let at = 0; at < launches.length; at += 4) {
      const id = launches[at];
      const start = launches[at + 3];
      const from = this.starts.get(id);
      const to = this.ends.get(id);
      if (this.threads.get(id) === launches[at + 1] && start > from - MOST_SKEW_NS && start < to + MOST_SKEW_NS)
        visit(launches[at + 2], start, from, to);
    }
  }
}
