import { differenceCiede2000, filterDeficiencyDeuter, filterDeficiencyProt, filterDeficiencyTrit, wcagContrast } from 'culori';
import { cross } from 'd3-array';
import { describe, expect, test } from 'vitest';
import { BAND_COLOUR, themes, waveStateColours } from '../../shared/draw/theme';

const eyes = {
  protanopia: filterDeficiencyProt(1),
  deuteranopia: filterDeficiencyDeuter(1),
  tritanopia: filterDeficiencyTrit(1),
};
/** Ten times what can just be noticed side by side. */
const CLEAR_DIFFERENCE = 10;

describe.each(Object.entries(themes))('the %s theme', (_, { colours, slices, states, split }) => {
  // Names, counter states and verdicts also have words or shapes. These are told apart by a legend of colours.
  const legends = [Object.values(waveStateColours).map((index) => slices[index]), Object.values(split)];

  test.each(Object.entries(eyes))('keeps the colours of each legend apart with %s', (_name, see) => {
    const pairs = legends.flatMap((legend) => cross(legend, legend).filter(([a, b]) => a < b));
    expect(pairs.filter(([a, b]) => differenceCiede2000()(see(a), see(b)) < CLEAR_DIFFERENCE)).toEqual([]);
  });

  test('has text that can be read on every event and background', () => {
    const texts = [colours.text, colours.muted, colours.accent, colours.warning, colours.error, ...Object.values(states)];
    const pairs = [
      ...cross([colours.onSlice], slices.slice(0, BAND_COLOUR)),
      ...cross(texts, [colours.background, colours.panel]),
    ];
    expect(pairs.filter(([text, ground]) => wcagContrast(text, ground) < 4.5)).toEqual([]);
  });
});
