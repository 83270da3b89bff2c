import { range } from 'd3-array';
import type { CounterState } from '../counters/states';
import type { Point } from './painter';

const circle = (radius: number): Point[] =>
  range(21).map((step) => [radius * Math.cos((step * Math.PI) / 10), radius * Math.sin((step * Math.PI) / 10)]);

/** A shape for each state, around 0,0, so that no state is told by colour alone. */
export const stateMarks: Record<CounterState, { points: Point[]; filled: boolean }> = {
  collected: { points: circle(4.5), filled: true },
  zero: {
    points: [
      [-4, -4],
      [4, -4],
      [4, 4],
      [-4, 4],
    ],
    filled: true,
  },
  rejected: {
    points: [
      [-4, -4],
      [4, 4],
      [0, 0],
      [4, -4],
      [-4, 4],
    ],
    filled: false,
  },
  crashed: {
    points: [
      [0, -5],
      [5, 4],
      [-5, 4],
    ],
    filled: true,
  },
  missing: {
    points: [
      [-4, -4],
      [4, -4],
      [4, 4],
      [-4, 4],
      [-4, -4],
    ],
    filled: false,
  },
  available: { points: circle(3.8), filled: false },
  unsupported: {
    points: [
      [-4, 0],
      [4, 0],
    ],
    filled: false,
  },
  unknown: {
    points: [
      [0, -4.5],
      [4.5, 0],
      [0, 4.5],
      [-4.5, 0],
      [0, -4.5],
    ],
    filled: false,
  },
};
