import { app, dialog, type BrowserWindow } from 'electron';

const CRASH_MEMORY_MS = 60_000;
/** From this crash on, the capture is the likely cause. */
const REPEATED_CRASHES = 3;
const MOST_CRASHES = 5;
/** A page that is loaded while its crash is still being told takes the whole app down. */
const RELOAD_DELAY_MS = 100;

async function askToGoOn(window: BrowserWindow): Promise<boolean> {
  const { response } = await dialog.showMessageBox(window, {
    type: 'error',
    message: 'Tracelane’s window keeps crashing.',
    detail:
      'Your notes are kept. Check that the machine has free memory. The commands, such as tracelane summary, need no window.',
    buttons: ['Quit', 'Try again'],
  });
  return response === 1;
}

/** Loads the page again when its process dies, until that has happened too often. */
export function reviveOnCrash(window: BrowserWindow, prepare: (isRepeated: boolean) => void): void {
  let crashTimes: number[] = [];
  async function revive(): Promise<void> {
    if (window.isDestroyed()) return;
    if (crashTimes.length >= MOST_CRASHES && !(await askToGoOn(window))) return app.quit();
    window.reload();
  }
  window.webContents.on('render-process-gone', (_, { reason }) => {
    if (reason === 'clean-exit') return;
    crashTimes = [...crashTimes.filter((time) => Date.now() - time < CRASH_MEMORY_MS), Date.now()];
    prepare(crashTimes.length >= REPEATED_CRASHES);
    setTimeout(() => void revive(), RELOAD_DELAY_MS);
  });
}
