import { copyFile } from 'node:fs/promises';
import type { ExportQuery, ExportReply, exportRequests } from '../../../../shared/contract/export';
import type { Context } from '../../query/context';
import { inRun, type Feature } from '../../query/feature';
import { exportEvents } from './events';
import { refusalFor } from './guard';
import { writeTarget, type Guard } from './target';

export const exportFeature: Feature<typeof exportRequests> = ({ outbox, footprints }) => {
  const guardData: Guard = (path) => refusalFor({ path, kind: 'data' }, footprints());
  const exportWith = (guard: Guard): ((context: Context, query: ExportQuery) => Promise<ExportReply> | null) =>
    inRun((context, query: ExportQuery) => exportEvents(context, query, guard));
  return {
    answers: {
      exportEvents: exportWith(guardData),
      checkTarget: (_, query) => refusalFor(query, footprints()),
      saveDraft: (_, { draft, path }) =>
        writeTarget(guardData, path, async (partial) => copyFile(await outbox.pathOf(draft), partial)),
      async draftEvents(context, query) {
        const { draft, path } = await outbox.newDraft();
        // The cache is Tracelane's own, so nothing there needs a guard.
        return { draft, reply: await exportWith(async () => null)(context, { ...query, path }) };
      },
      readDraft: (_, { draft, offset }) => outbox.read(draft, offset),
    },
  };
};
