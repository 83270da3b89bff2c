import { createBirpc, type ChannelOptions } from 'birpc';
import type { EngineCalls, EngineEvents, Query } from '../../../shared/contract/engine';
import { Router } from './router';

const PROGRESS_INTERVAL_MS = 300;

/** Runs an engine at the far end of a channel. Unless it watches, it reads what it opens once, as for a command. */
export function serveEngine(
  channel: Pick<ChannelOptions, 'post' | 'on'>,
  distFolder: string,
  watches = true,
): { stop(): Promise<void> } {
  const running = new Map<number, AbortController>();
  const calls: EngineCalls = {
    async request(id, name, query) {
      const controller = new AbortController();
      running.set(id, controller);
      try {
        return await engine.request(name, query as Query<typeof name>, controller.signal);
      } finally {
        running.delete(id);
      }
    },
    cancel: (id) => running.get(id)?.abort(),
  };
  const client = createBirpc<EngineEvents, EngineCalls>(calls, { ...channel, eventNames: ['captureChanged', 'progressChanged'] });
  const listener: EngineEvents = {
    captureChanged: (state) => void client.captureChanged(state),
    progressChanged: (progress) => void client.progressChanged(progress),
  };
  const engine: Router = new Router({ distFolder, listener: watches ? listener : undefined });
  const tellProgress = (): unknown => engine.progress() && listener.progressChanged(engine.progress());
  const timer = watches ? undefined : setInterval(tellProgress, PROGRESS_INTERVAL_MS);
  return {
    stop() {
      clearInterval(timer);
      for (const controller of running.values()) controller.abort();
      return engine.dispose();
    },
  };
}
