import type { reportRequests } from '../../../../shared/contract/report';
import type { Feature } from '../../query/feature';
import { removeFolder } from '../../store/cache';
import { draftReport } from './report';

export const reportFeature: Feature<typeof reportRequests> = ({ cache, outbox, assetFolder, reopen }) => ({
  answers: {
    async draftReport(context, query) {
      const { path: zipPath } = await outbox.newDraft();
      const folder = await cache.makeWorkFolder();
      return draftReport(context, query, { folder, zipPath, assetFolder, reopen }).finally(() => removeFolder(folder));
    },
  },
});
