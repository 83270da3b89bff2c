import { least } from 'd3-array';
import type { TimeRange } from '../../shared/base/axis';
import type { Note } from '../../shared/contract/timeline';
import { joinNotes } from '../../shared/present/savedRuns';
import { notify } from '../app/store';
import { rangeOf } from './navigate';
import { scaleOf, useTimeline, viewOf } from './store';

const REACH_PIXELS = 4;

export function isAt(note: TimeRange, { fromNs, toNs }: TimeRange): boolean {
  return note.fromNs === fromNs && note.toNs === toNs;
}

/** The selection, or else the instant under the pointer. */
function target(): TimeRange | undefined {
  const state = useTimeline.getState();
  const { range, selected, pointer, notes } = state;
  if (range ?? selected) return range ?? (selected ? rangeOf(selected) : undefined);
  if (!pointer) return undefined;
  const scale = scaleOf(state);
  const near = notes.find(({ fromNs, toNs }) => fromNs === toNs && Math.abs(scale.x(fromNs) - pointer.x) <= REACH_PIXELS);
  const ns = Math.round(scale.time(pointer.x));
  return near ?? { fromNs: ns, toNs: ns };
}

export function addNote(note: Note): void {
  useTimeline.setState(({ notes, deleted }) => ({ notes: joinNotes(notes, [note]), deleted: deleted === note ? null : deleted }));
}

export function changeNote(note: Note, change: Partial<Note>): void {
  useTimeline.setState(({ notes }) => ({ notes: notes.map((other) => (other === note ? { ...note, ...change } : other)) }));
}

export function deleteNote(note: Note): void {
  useTimeline.setState(({ notes }) => ({ notes: notes.filter((other) => other !== note), deleted: note }));
}

function edit({ fromNs, toNs }: TimeRange): void {
  useTimeline.setState({ showsNotes: true, edited: { fromNs, toNs } });
}

/** One key must not throw away what was written, so a note with words opens instead. */
export function toggleMark(): void {
  const at = target();
  if (!at) return notify('Select an event or a range to mark, or point at the tracks.');
  const note = useTimeline.getState().notes.find((other) => isAt(other, at));
  if (!note) addNote({ ...at, name: '', text: '' });
  else if (note.name || note.text) edit(note);
  else deleteNote(note);
}

export function writeNote(): void {
  const state = useTimeline.getState();
  const view = viewOf(state);
  const at = target() ?? { fromNs: Math.round(view.fromNs), toNs: Math.round(view.toNs) };
  if (!state.notes.some((other) => isAt(other, at))) addNote({ ...at, name: '', text: '' });
  edit(at);
}

/** A flag begins at its note's start. */
export function openFlagAt(x: number): void {
  const state = useTimeline.getState();
  const scale = scaleOf(state);
  const left = state.notes.filter(({ fromNs, toNs }) => scale.x(fromNs) <= x + REACH_PIXELS && toNs >= scale.range.fromNs);
  const note = least(left, ({ fromNs }) => -fromNs);
  if (note) edit(note);
}
