import type { ReactNode } from 'react';
import { showMenu } from '../core/contextMenu';
import { hover, leave, press, selectForMenu, wheel, zoomToEventAt } from './gestures';
import { useTrackStore } from './store';
import { Tooltip } from './Tooltip';
import { NAMES_WIDTH, TrackCanvas } from './TrackCanvas';
import { TrackHeaders } from './TrackHeaders';

/** The canvas with all its gestures: selecting, panning, zooming, tooltips and the menu. */
export function Tracks(): ReactNode {
  const store = useTrackStore();
  return (
    <TrackCanvas
      store={store}
      className="tracks"
      aria-label="Tracks"
      aria-description="Full stop and comma select events, J and K change the track, and the question mark lists all keys."
      onContextMenu={(event) => void showMenu('tracks', event, selectForMenu(store, event.nativeEvent))}
      onNativeWheel={(event) => wheel(store, event)}
      names={(placement) => <TrackHeaders placement={placement} width={NAMES_WIDTH} />}
      canvas={{
        'data-testid': 'tracks',
        role: 'img',
        'aria-label': 'Events over time',
        onPointerMove: (event) => hover(store, event),
        onPointerLeave: () => leave(store),
        onPointerDown: (event) => press(store, event),
        onDoubleClick: ({ nativeEvent }) => void zoomToEventAt(store, nativeEvent),
      }}
    >
      <Tooltip left={NAMES_WIDTH} />
    </TrackCanvas>
  );
}
