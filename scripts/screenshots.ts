// Retakes the pictures in docs/images from the real app, showing the synthetic sample, a built thread trace and a simulated job.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { simulateJob, writeJob } from '../test/builders/job';
import { decodedFiles, names, rawStream, writeFiles } from '../test/builders/threadTrace';
import { clickMenu, drawn, drop, launch } from '../test/e2e/launch';

const home = mkdtempSync(join(tmpdir(), 'tracelane-screenshots-'));
const { app, page } = await launch(home);
try {
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setContentSize(1360, 800));
  await clickMenu(app, 'themeLight');
  await clickMenu(app, 'openSample');
  await drawn(page);
  await page.getByRole('row', { name: 'paged_attention' }).click();
  await page.getByText('Launch latency').waitFor();
  await page.mouse.move(0, 0);
  await drawn(page);
  await page.screenshot({ path: 'docs/images/timeline.png' });

  await clickMenu(app, 'showAnalysis');
  await page.getByTestId('headline').waitFor();
  await page.screenshot({ path: 'docs/images/analysis.png' });

  await clickMenu(app, 'showCounters');
  await page.getByText('TCC_EA0_RDREQ_128B').click();
  await page.getByText('block TCC').first().waitFor();
  await page.screenshot({ path: 'docs/images/counters.png' });

  await drop(page, [writeFiles(join(home, 'built-trace'), { [names.raw]: rawStream(), ...decodedFiles(names.decoded) })]);
  await page.getByRole('tab', { name: 'Waves' }).click();
  await page.getByRole('row', { name: 's_waitcnt' }).click();
  await page.getByText('2 matches').waitFor();
  await drawn(page);
  await page.screenshot({ path: 'docs/images/waves.png' });

  await drop(page, [
    writeJob(join(home, 'simulated-job'), simulateJob({ hosts: 4, ranksPerHost: 8, steps: 12, slowRank: 21 }).ranks),
  ]);
  await page.getByRole('tab', { name: 'Ranks' }).click();
  await page.getByText('The slow rank is rank 21').waitFor();
  await page.getByText('Clocks agree').first().waitFor();
  await page.screenshot({ path: 'docs/images/ranks.png' });
} finally {
  await app.close();
  rmSync(home, { recursive: true, force: true });
}
