import { createBirpc, type ChannelOptions } from 'birpc';
import type { EngineCalls, EngineEvents, Query } from '../../shared/contract/engine';
import { Engine } from './engine';

/** Runs an engine at the far end of a channel. */
export function serveEngine(channel: Pick<ChannelOptions, 'post' | 'on'>, distFolder: string): Engine {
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
  const engine: Engine = new Engine({ distFolder, listener });
  return engine;
}
