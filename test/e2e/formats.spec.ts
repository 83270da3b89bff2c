import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { pytorchText } from '../builders/formats';
import { writeSampledRun } from '../builders/pcSamples';
import { writeFile } from '../builders/rocprofCsv';
import { answerDialogs, expect, selectedEvent, test } from './fixtures';
import { clickMenu, drawn, drop } from './launch';

test('a zipped PyTorch trace opens, and its events are exported from the menu', async ({ home, start }) => {
  const launched = await start();
  const { app, page } = launched;
  await drop(page, [writeFile(home, 'mail/job.zip', zipSync({ 'step.json': Buffer.from(pytorchText(6)) }))]);
  await drawn(page);
  await page.keyboard.press('.');
  await expect(selectedEvent(page)).toContainText('saxpy');
  await answerDialogs(launched, join(home, 'events.json'));
  await clickMenu(app, 'exportEvents');
  await page.getByRole('button', { name: 'Save…' }).click();
  await expect(page.getByText('Saved 12 events')).toBeVisible();
  const { traceEvents } = JSON.parse(readFileSync(join(home, 'events.json'), 'utf8'));
  expect(traceEvents.filter(({ ph }) => ph === 'X')).toHaveLength(12);
});

test('a dispatch leads to its PC samples', async ({ home, start }) => {
  const { page } = await start([writeSampledRun(join(home, 'traces'))]);
  await drawn(page);
  await page.keyboard.press('.');
  await selectedEvent(page)
    .getByRole('button', { name: /PC samples/ })
    .click();
  const table = page.getByRole('grid', { name: 'PC samples' });
  await expect(table).toContainText(/s_waitcnt vmcnt\(0\).*saxpy.hip:12.*75/);
  await page.getByLabel('Samples of').selectOption('all');
  await expect(table).toContainText('57');
});
