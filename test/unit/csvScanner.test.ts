import fc from 'fast-check';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { CsvMemo } from '../../electron/engine/codecs/csvMemo';
import { CsvScanner, LONGEST_ROW_BYTES } from '../../electron/engine/codecs/csvScanner';
import { parseDecimal, parseDigits, parseInteger } from '../../electron/engine/codecs/numbers';

/** Scans rows of four columns, of which the second is free text. */
function scan(text: string, chunkBytes = 1 << 20, delimiter = ',', each?: (scanner: CsvScanner) => void) {
  const found = { rows: [] as string[][], lines: [] as number[], broken: [] as number[], oversized: [] as number[] };
  const scanner = new CsvScanner(
    { delimiter: delimiter.charCodeAt(0), newline: 10, columnCount: 4, knownColumnCount: 4, textColumn: 1 },
    1,
    {
      row() {
        found.rows.push([0, 1, 2, 3].map((column) => scanner.text(column)));
        found.lines.push(scanner.line);
        each?.(scanner);
      },
      brokenRow: () => found.broken.push(scanner.line),
      oversizedRow: () => found.oversized.push(scanner.line),
    },
  );
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length; at += chunkBytes) scanner.push(bytes.subarray(at, at + chunkBytes));
  scanner.end();
  return found;
}

const awkwardText = fc.string({
  unit: fc.constantFrom('a', 'é', '漢', '"', ',', ';', '\n', ' ', '<', '\t'),
  maxLength: 14,
  size: 'max',
});
const chunkBytes = fc.integer({ min: 1, max: 60 });

test('valid CSV reads as papaparse reads it, wherever the chunks end', () => {
  const rows = fc.array(fc.tuple(fc.constant('KIND'), awkwardText, fc.nat().map(String), fc.nat().map(String)), { minLength: 1 });
  fc.assert(
    fc.property(
      rows,
      chunkBytes,
      fc.constantFrom(',', ';', '\t'),
      fc.constantFrom('\n', '\r\n'),
      fc.boolean(),
      (data, size, delimiter, newline, quoteAll) => {
        const text = Papa.unparse(data, { delimiter, newline, quotes: [true, true, quoteAll, quoteAll] });
        expect(scan(text, size, delimiter).rows).toEqual(Papa.parse(text, { delimiter, newline }).data);
      },
    ),
    { numRuns: 2000 },
  );
});

test('text that rocprofv3 wrote without escaping comes back as it was', () => {
  // Text whose quotes all come in pairs is valid CSV, and is read as such.
  const unescaped = awkwardText.filter((text) => !text.includes('"') || text.replaceAll('""', '').includes('"'));
  // A line of the text that is a whole row by itself, or completes one, cannot be told from one.
  const unambiguous = unescaped.filter((text) => !text.includes('\n') || text.split(',').length < 2);
  fc.assert(
    fc.property(fc.array(unambiguous, { minLength: 1 }), chunkBytes, (names, size) => {
      const found = scan(names.map((name, index) => `"KIND","${name}",${index},7\n`).join(''), size);
      expect(found.rows).toEqual(names.map((name, index) => ['KIND', name, String(index), '7']));
      expect(found.broken).toEqual([]);
    }),
    { numRuns: 2000 },
  );
});

test('a row cut anywhere never swallows or shifts the next', () => {
  const row = '"KIND","a<b, c>",123,456';
  for (let length = 1; length <= row.lastIndexOf(',') - 1; length++) {
    expect(scan(`${row.slice(0, length)}\n"KIND","next",1,2\n`)).toMatchObject({
      rows: [['KIND', 'next', '1', '2']],
      lines: [2],
      broken: [1],
    });
  }
});

test('a cut row with another glued to it is broken, not one row with a strange name', () => {
  expect(scan('"KIND","sax"KIND","next",1,2\n')).toMatchObject({ rows: [], broken: [1] });
});

test('an extra field in a row of quoted numbers is broken, not shifted', () => {
  expect(scan('"KIND","a","1","2","3"\n')).toMatchObject({ rows: [], broken: [1] });
});

test('line numbers count blank lines and the lines inside a text', () => {
  expect(scan('"KIND","a\nb",1,2\n\n,,,\noops\n"KIND","c",3,4,,\n')).toMatchObject({ lines: [1, 6], broken: [5] });
});

test('a row over the limit is refused and the next is read', () => {
  const found = scan(`"KIND","${'x'.repeat(LONGEST_ROW_BYTES + (2 << 20))}",1,2\n"KIND","next",3,4\n`);
  expect(found).toMatchObject({ oversized: [1], rows: [['KIND', 'next', '3', '4']], lines: [2] });
});

test('a memo never gives the value of other bytes', () => {
  const rows = Array.from({ length: 60_000 }, (_, index) => [String((index * 7919) % 173), String((index * 104_729) % 211)]);
  let current: CsvScanner;
  const memo = new CsvMemo([0, 2], () => Number(current.text(0)) * 1000 + Number(current.text(2)));
  const values: number[] = [];
  scan(rows.map(([a, b]) => `${a},x,${b},0\n`).join(''), 1 << 16, ',', (scanner) => values.push(memo.get((current = scanner))));
  expect(values).toEqual(rows.map(([a, b]) => Number(a) * 1000 + Number(b)));
});

test('digits are parsed as Number parses them, and nothing else passes', () => {
  const text = fc.string({
    unit: fc.oneof(
      { weight: 12, arbitrary: fc.constantFrom(...'0123456789') },
      fc.integer({ min: 0, max: 255 }).map(String.fromCharCode),
    ),
    maxLength: 15,
    size: 'max',
  });
  fc.assert(
    fc.property(text, (cell) => {
      const bytes = Uint8Array.from(Buffer.from(`${cell},7\n\xff`, 'latin1'));
      expect(parseDigits(new DataView(bytes.buffer), 0, cell.length)).toBe(/^\d*$(?!\n)/.test(cell) ? Number(cell) : -1);
    }),
    { numRuns: 3000 },
  );
});

test.each([
  ['9007199254740993', 9_007_199_254_740_993n, true],
  ['5,000,000,000,001', 5_000_000_000_001n, true],
  ['5.000.000.000.001', 5_000_000_000_001n, true],
  ["'5000", 5000n, true],
  ['="17"', 17n, true],
  ['5.00001E+12', 5_000_010_000_000n, false],
  ['5,5E+12', 5_500_000_000_000n, false],
  ['1200.0', 1200n, false],
  ['4.096', 4096n, true],
  ['4,000', 4000n, true],
])('%s is the whole number %s', (text, value, exact) => expect(parseInteger(text, ',')).toEqual({ value, exact }));

test.each(['', '-5', '12a', '0x10', '4.000'])('"%s" is no whole number', (text) =>
  expect(parseInteger(text, ',')).toBeUndefined(),
);

test.each([
  ['7.96993434e-02', ',', 0.0796993434],
  ['16384,500000', ';', 16_384.5],
  ['1,234', ';', 1.234],
  ['1,234', ',', NaN],
  ['1.234', ';', NaN],
  ['1.234', ',', 1.234],
  ['1,234.5', ',', 1234.5],
  ['1.234,5', ';', 1234.5],
  ['1,234,567', ',', 1_234_567],
  ['', ',', NaN],
  ['n/a', ',', NaN],
])('the value "%s" between "%s" is %s', (text, delimiter, value) => expect(parseDecimal(text, delimiter)).toBe(value));
