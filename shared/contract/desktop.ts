import * as z from 'zod';
import { pathList } from './capture';
import type { CommandId } from './commands';

export const themeChoice = z.enum(['system', 'light', 'dark']);

export interface Settings {
  theme: z.infer<typeof themeChoice>;
  /** Newest first; each is the paths that were opened together. */
  recent: string[][];
}

const fileBytes = z.instanceof(Uint8Array);

export const desktopSchemas = {
  start: z.null(),
  choosePaths: z.enum(['folder', 'files']),
  remember: pathList,
  setTheme: themeChoice,
  copyText: z.string(),
  copyPicture: fileBytes,
  chooseTarget: z.object({ name: z.string(), format: z.enum(['json', 'csv', 'parquet']) }),
  saveFile: z.object({ bytes: fileBytes, name: z.string(), format: z.enum(['png', 'svg', 'csv', 'md', 'txt', 'yaml']) }),
} as const;

interface DesktopReplies {
  start: { paths: string[]; run?: number; settings: Settings; notice?: string };
  choosePaths: string[];
  remember: void;
  setTheme: void;
  copyText: void;
  copyPicture: void;
  /** For a file that the engine writes. */
  chooseTarget: string | undefined;
  /** Where it was saved; nothing if the user cancelled. */
  saveFile: string | undefined;
}

export type DesktopRequest = keyof typeof desktopSchemas;
export type DesktopQuery<Name extends DesktopRequest> = z.infer<(typeof desktopSchemas)[Name]>;
export type DesktopReply<Name extends DesktopRequest> = DesktopReplies[Name];

export type DesktopEvent =
  { type: 'command'; id: CommandId } | { type: 'open'; paths: string[] } | { type: 'settings'; settings: Settings };

/** Posted to the page along with a port to the engine. */
export interface EngineHandover {
  type: 'engine';
  /** How many times the engine has stopped by itself in the last minute. */
  recentCrashes: number;
}

/** All that the page can ask of the desktop. */
export interface DesktopBridge<DroppedFile> {
  request<Name extends DesktopRequest>(name: Name, query: DesktopQuery<Name>): Promise<DesktopReply<Name>>;
  listen(listener: (event: DesktopEvent) => void): void;
  pathOf(file: DroppedFile): string;
}
