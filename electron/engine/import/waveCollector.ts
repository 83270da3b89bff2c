import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { WaveSink } from '../formats/common/sink';
import type { Manifest } from '../store/manifest';
import { WAVE_FILE, type WaveTraceDetail, type WaveTraceRecord } from '../store/waveTrace';
import { SideTable } from './sideTable';

export class WaveCollector implements WaveSink {
  readonly pcs = new SideTable('pcs', ['dispatch', 'fields']);
  private pcSamples = 0;
  private traced?: { record: WaveTraceRecord; detail: WaveTraceDetail };

  waveTrace(record: WaveTraceRecord, detail: WaveTraceDetail): void {
    this.traced = { record, detail };
  }

  pcSample(dispatch: number, fields: number): void {
    this.pcSamples++;
    this.pcs.add(dispatch, fields);
  }

  finish(folder: string): Pick<Manifest, 'waveTrace' | 'pcSamples'> {
    if (this.traced) writeFileSync(join(folder, WAVE_FILE), JSON.stringify(this.traced.detail));
    return { waveTrace: this.traced?.record, pcSamples: this.pcSamples };
  }
}
