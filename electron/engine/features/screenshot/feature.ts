import type { screenshotRequests } from '../../../../shared/contract/screenshot';
import type { Feature } from '../../query/feature';
import { screenshot } from './screenshot';

export const screenshotFeature: Feature<typeof screenshotRequests> = ({ assetFolder }) => ({
  answers: {
    screenshot: (context, query) => screenshot(context, query, assetFolder),
  },
});
