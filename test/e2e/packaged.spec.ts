import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { writeRocpd } from '../builders/rocpd';
import { fullRun } from '../builders/rocprofCsv';
import { expect, test } from './fixtures';
import { projectFolder } from './launch';

test('the packaged app reads a database and draws a picture, away from the checkout', async ({ start, home }) => {
  test.skip(process.platform !== 'linux', 'Only Linux is packaged.');
  test.setTimeout(300_000);
  execFileSync('tsx', ['scripts/package.ts', join(home, 'release')], { cwd: projectFolder });
  writeRocpd(join(home, 'traces', '70_results.db'), fullRun());

  const { app, page } = await start([join(home, 'traces')], join(home, 'release', 'linux-unpacked', 'tracelane'));
  expect(await app.evaluate((electron) => electron.app.isPackaged)).toBe(true);
  await expect(page.getByTestId('run')).toContainText('16 events');
  await expect(page.getByRole('grid')).toContainText('gemm_f16');
  await page.getByRole('button', { name: 'Export picture' }).click();
  await expect(page.getByRole('img', { name: 'The picture to export' })).toBeVisible();
});
