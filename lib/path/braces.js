// The shell's brace expansion: `{a,b}`, `{1..9}`, `{a..e..2}`.

import { invalidArgValue } from 'gyre:internal/errors';

const MAX_EXPANSIONS = 100_000;
const SEQUENCE = /^(?:(-?\d+)\.\.(-?\d+)|([a-z])\.\.([a-z]))(?:\.\.(-?\d+))?$/i;

/**
 * @param {number} count
 * @param {string} pattern
 */
function requireFew(count, pattern) {
  if (count <= MAX_EXPANSIONS) return;
  throw invalidArgValue('pattern', pattern, `must expand to at most ${MAX_EXPANSIONS} patterns`);
}

/** @param {string} body What is between the braces. */
function expandSequence(body) {
  const [matched, low, high, lowLetter, highLetter, stride] = SEQUENCE.exec(body) ?? [];
  if (matched === undefined) return undefined;
  const first = lowLetter ? lowLetter.charCodeAt(0) : Number(low);
  const last = highLetter ? highLetter.charCodeAt(0) : Number(high);
  const step = (Math.abs(Number(stride)) || 1) * (last < first ? -1 : 1);
  const length = Math.floor((last - first) / step) + 1;
  requireFew(length, `{${body}}`);
  const values = Array.from({ length }, (_, i) => first + i * step);
  if (lowLetter) return values.map((code) => String.fromCharCode(code));
  const width = /(?:^|\.)-?0\d/.test(body) ? Math.max(low.length, high.length) : 0;
  return values.map((value) =>
    value < 0 ? `-${`${-value}`.padStart(width - 1, '0')}` : `${value}`.padStart(width, '0'),
  );
}

/**
 * Splits a bracketed list at its own separators, skipping those of nested lists.
 * @param {string} text
 * @param {number} open The index of the opening bracket.
 * @param {string} marks The opening bracket, the separator and the closing bracket.
 * @returns {{ items: string[], end: number } | undefined} Nothing if it is never closed.
 */
export function splitList(text, open, [opener, separator, closer]) {
  const items = [];
  for (let i = open + 1, start = i, depth = 0; i < text.length; i++) {
    const character = text[i];
    if (depth === 0 && (character === separator || character === closer)) {
      items.push(text.slice(start, i));
      if (character === closer) return { items, end: i + 1 };
      start = i + 1;
    } else if (character === opener || character === closer) {
      depth += character === opener ? 1 : -1;
    }
  }
  return undefined;
}

/**
 * @param {string} pattern
 * @returns {string[]}
 */
export function expandBraces(pattern) {
  let heads = [''];
  let done = 0;
  for (let open = pattern.indexOf('{'); open !== -1; open = pattern.indexOf('{', open + 1)) {
    const list = pattern[open - 1] === '$' ? undefined : splitList(pattern, open, '{,}');
    if (list === undefined) continue;
    const { items, end } = list;
    const choices = items.length > 1 ? items.flatMap(expandBraces) : expandSequence(items[0]);
    if (choices === undefined) continue;
    requireFew(heads.length * choices.length, pattern);
    const text = pattern.slice(done, open);
    heads = heads.flatMap((head) => choices.map((choice) => head + text + choice));
    done = end;
    open = end - 1;
  }
  return heads.map((head) => head + pattern.slice(done));
}
