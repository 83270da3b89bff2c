import type { eventsRequests, Picked, PickQuery } from '../../../../shared/contract/events';
import type { RunContext } from '../../query/context';
import { inRun, type Feature } from '../../query/feature';
import { firstAnswer } from '../../query/trackProvider';
import { eventDetails } from './details';
import { neighbour } from './neighbour';

async function pick(context: RunContext, query: PickQuery): Promise<Picked | null> {
  return (await firstAnswer(context.trackProviders, (provider) => provider.pick?.(context, query))) ?? null;
}

export const eventsFeature: Feature<typeof eventsRequests> = () => ({
  answers: {
    pick: inRun(pick),
    neighbour: inRun(neighbour),
    eventDetails: inRun(eventDetails),
  },
});
