import { closeSync, openSync, readSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { fileChunks } from '../codecs/content';
import type { Skip } from '../formats/common/source';
import type { EventRecorder } from './eventRecorder';
import type { PartJob, PartReply } from './partReader';

export const PART_BYTES = 4 << 20;
/** A helper takes a while to start, so the last few parts are not worth one. */
const LEAST_PARTS_LEFT = 12;
const LINE_SEARCH_BYTES = 1 << 16;

/** How many threads beside its own an import may use. The engine changes it as other imports begin and end. */
export interface Allowance {
  helpers: number;
  script: string;
}

/**
 * Has other threads read parts of a file of lines ahead of its reader. A part is used only if both the reader and the helper find a row's end
 * at its edge, so the result is that of reading alone: any other part, as after a failure, is left to the reader.
 */
export class SharedFile {
  private readonly job: Pick<PartJob, 'path' | 'size'>;
  private readonly sink: EventRecorder;
  private readonly allowance: Allowance;
  private readonly partCount: number;
  private readonly edges = [0];
  private readonly helpers: { worker: Worker; waiting: ((reply?: PartReply) => void)[]; isReady: boolean }[] = [];
  private readonly replies = new Map<number, Promise<PartReply | undefined>>();
  private part = 0;
  private lastGiven = 0;
  private position = 0;

  constructor(path: string, size: number, sink: EventRecorder, allowance: Allowance) {
    this.job = { path, size };
    this.sink = sink;
    this.allowance = allowance;
    this.partCount = Math.max(1, Math.floor(size / PART_BYTES));
  }

  /** The parts that the reader is to read itself. A chunk never crosses an edge. */
  async *content(progress: (share: number) => void): AsyncGenerator<Buffer> {
    const { path, size } = this.job;
    for (let own = 0; own < this.partCount; own = this.part = Math.max(own + 1, this.part)) {
      this.replies.delete(own);
      for await (const chunk of fileChunks(path, this.position, this.edgeOf(own + 1))) {
        this.position += chunk.length;
        this.giveOut();
        progress(this.position / size);
        yield chunk;
      }
    }
  }

  /** Takes in the parts that helpers have read from here on. */
  async betweenRows(line: number): Promise<Skip> {
    const skip = { bytes: 0, lines: 0 };
    for (let next = this.part + 1; this.position === this.edgeOf(next); next++) {
      const reply = await this.replies.get(next);
      if (!reply?.isWhole) break;
      this.replies.delete(next);
      this.sink.absorb(reply.recording, line + skip.lines - reply.firstLine);
      skip.lines += reply.lines;
      skip.bytes += this.edgeOf(next + 1) - this.position;
      this.position = this.edgeOf(next + 1);
      this.part = next + 1;
      this.giveOut();
      await this.sink.drain();
    }
    return skip;
  }

  async close(): Promise<void> {
    await Promise.all(this.helpers.map(({ worker }) => worker.terminate()));
  }

  /** Just after a line break, if there is one near. */
  private edgeOf(part: number): number {
    if (part >= this.partCount) return this.job.size;
    if (this.edges[part] === undefined) {
      const file = openSync(this.job.path, 'r');
      const bytes = Buffer.allocUnsafe(LINE_SEARCH_BYTES);
      try {
        this.edges[part] =
          part * PART_BYTES + bytes.subarray(0, readSync(file, bytes, 0, bytes.length, part * PART_BYTES)).indexOf(10) + 1;
      } finally {
        closeSync(file);
      }
    }
    return this.edges[part];
  }

  private giveOut(): void {
    const { helpers, allowance, sink, part, partCount } = this;
    while (helpers.length < allowance.helpers && partCount - part > LEAST_PARTS_LEFT) this.startHelper();
    for (const helper of helpers.slice(0, allowance.helpers)) {
      // Each has its next part at hand, and what they have read waits in bounded number.
      while (helper.isReady && sink.baseSeconds >= 0 && helper.waiting.length < 2 && this.replies.size < 3 * allowance.helpers) {
        let next = Math.max(this.lastGiven, part) + 1;
        // One helper reads less than the reader can store, which has time for some parts itself.
        if (allowance.helpers === 1 && next % 4 === 0) next++;
        // The last part may end within a row, which only the reader can judge.
        if (next >= partCount - 1) return;
        this.lastGiven = next;
        this.replies.set(next, new Promise((resolve) => helper.waiting.push(resolve)));
        helper.worker.postMessage({
          ...this.job,
          from: this.edgeOf(next),
          to: this.edgeOf(next + 1),
          baseSeconds: sink.baseSeconds,
        } satisfies PartJob);
      }
    }
  }

  private startHelper(): void {
    const helper: SharedFile['helpers'][number] = {
      worker: new Worker(this.allowance.script, { resourceLimits: { maxYoungGenerationSizeMb: 8 } }),
      waiting: [],
      isReady: false,
    };
    const giveUp = (): void => {
      helper.isReady = false;
      for (const resolve of helper.waiting.splice(0)) resolve();
    };
    helper.worker.on('error', giveUp).on('exit', giveUp);
    helper.worker.on('message', (reply: PartReply | null) => (reply ? helper.waiting.shift()?.(reply) : (helper.isReady = true)));
    this.helpers.push(helper);
  }
}
