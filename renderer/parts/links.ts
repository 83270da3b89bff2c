// The locations that several views lead to.
import type { EventRef, Target } from '../../shared/contract/common';
import type { PlanRequest } from '../core/location';
import { navigate } from '../core/views';

export function reveal({ track, row, startTicks }: EventRef): void {
  revealTarget({ event: { track, row, startTicks } });
}

export function revealTarget({ event, range }: Target): void {
  if (event ?? range) navigate({ place: 'timeline', item: event && { type: 'event', event }, range });
}

export function plot(name: string): void {
  navigate({ place: 'timeline', item: { type: 'counter', name } });
}

export function planFor(plan: PlanRequest): void {
  navigate({ place: 'planner', item: { type: 'plan', plan } });
}
