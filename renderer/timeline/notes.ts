import { least } from 'd3-array';
import type { TimeRange } from '../../shared/base/axis';
import type { Note } from '../../shared/contract/timeline';
import { joinNotes } from '../../shared/present/savedRuns';
import { notify } from '../core/notices';
import { rangeOf } from './navigate';
import { scaleOf, viewOf, type TrackStore } from './store';

const REACH_PIXELS = 4;

export function isAt(note: TimeRange, { fromNs, toNs }: TimeRange): boolean {
  return note.fromNs === fromNs && note.toNs === toNs;
}

/** The selection, or else the instant under the pointer. */
function target(store: TrackStore): TimeRange | undefined {
  const state = store.getState();
  const { range, selected, pointer, notes } = state;
  if (range ?? selected) return range ?? (selected ? rangeOf(selected) : undefined);
  if (!pointer) return undefined;
  const scale = scaleOf(state);
  const near = notes.find(({ fromNs, toNs }) => fromNs === toNs && Math.abs(scale.x(fromNs) - pointer.x) <= REACH_PIXELS);
  const ns = Math.round(scale.time(pointer.x));
  return near ?? { fromNs: ns, toNs: ns };
}

export function addNote(store: TrackStore, note: Note): void {
  store.setState(({ notes, deleted }) => ({ notes: joinNotes(notes, [note]), deleted: deleted === note ? null : deleted }));
}

export function changeNote(store: TrackStore, note: Note, change: Partial<Note>): void {
  store.setState(({ notes }) => ({ notes: notes.map((other) => (other === note ? { ...note, ...change } : other)) }));
}

export function deleteNote(store: TrackStore, note: Note): void {
  store.setState(({ notes }) => ({ notes: notes.filter((other) => other !== note), deleted: note }));
}

function edit(store: TrackStore, { fromNs, toNs }: TimeRange): void {
  store.setState({ showsNotes: true, edited: { fromNs, toNs } });
}

/** One key must not throw away what was written, so a note with words opens instead. */
export function toggleMark(store: TrackStore): void {
  const at = target(store);
  if (!at) return notify('Select an event or a range to mark, or point at the tracks.');
  const note = store.getState().notes.find((other) => isAt(other, at));
  if (!note) addNote(store, { ...at, name: '', text: '' });
  else if (note.name || note.text) edit(store, note);
  else deleteNote(store, note);
}

export function writeNote(store: TrackStore): void {
  const state = store.getState();
  const view = viewOf(state);
  const at = target(store) ?? { fromNs: Math.round(view.fromNs), toNs: Math.round(view.toNs) };
  if (!state.notes.some((other) => isAt(other, at))) addNote(store, { ...at, name: '', text: '' });
  edit(store, at);
}

/** A flag begins at its note's start. */
export function openFlagAt(store: TrackStore, x: number): void {
  const state = store.getState();
  const scale = scaleOf(state);
  const left = state.notes.filter(({ fromNs, toNs }) => scale.x(fromNs) <= x + REACH_PIXELS && toNs >= scale.range.fromNs);
  const note = least(left, ({ fromNs }) => -fromNs);
  if (note) edit(store, note);
}
