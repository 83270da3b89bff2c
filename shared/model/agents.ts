/** A GPU of the capture. One that events refer to, and no file describes, has no node id and no architecture. */
export interface Agent {
  id: string;
  host: string | null;
  nodeId: number | null;
  arch: string | null;
  name: string | null;
  /** How people tell it from its neighbours: `GPU 5 · gfx950 · Agent 7`. */
  label: string;
}
