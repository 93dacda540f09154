// A chart of the last minutes. Pointing at one shows that moment's values in all of them.
import { live } from '../model/live.js';
import { duration, moment } from './format.js';
import { h } from './parts.js';
import { redraw } from './screen.js';

/** @typedef {import('../model/live.js').Point} Point */
/** @typedef {{title: string, lines: Record<string, string>, format: (value: number) => string, least: number}} Chart */

const COLORS = ['var(--gold)', 'var(--blue)'];
const SHORTEST_SPAN_MS = 60_000;

/** From 0 at the left to 1 at the right. @type {number | undefined} */
let pointedAt;

/** The least round number above it whose half is round too. @param {number} value */
function ceiling(value) {
  const unit = 10 ** Math.floor(Math.log10(value));
  return unit * ([1, 2, 4, 6, 8].find((step) => step * unit >= value) ?? 10);
}

/** Lifts the pen where there is no value. A lone point is drawn as a dot. @param {number[][]} places */
function pathOf(places) {
  const has = (/** @type {number} */ index) => Number.isFinite(places[index]?.[1]);
  return places.map(([x, y], index) => (has(index) ? `${has(index - 1) ? 'L' : 'M'}${x.toFixed(2)} ${y.toFixed(2)}h0` : '')).join('');
}

/** @param {number | undefined} share */
function pointAt(share) {
  pointedAt = share;
  redraw();
}

/** @param {Chart} chart `least` is the lowest that the top of its scale goes. */
export function chart({ title, lines, format, least }) {
  const { history } = live;
  const end = history.at(-1)?.time ?? 0;
  const span = Math.max(SHORTEST_SPAN_MS, end - (history[0]?.time ?? 0));
  const xOf = (/** @type {Point} */ point) => 100 - (100 * (end - point.time)) / span;
  const top = ceiling(Math.max(least, ...history.flatMap((point) => Object.keys(lines).map((key) => point[key] || 0))));
  const pointed = pointedAt === undefined ? undefined : history.find((point) => xOf(point) >= 100 * Number(pointedAt));
  const shown = pointed ?? history.at(-1) ?? {};
  const onpointermove = (/** @type {any} */ { clientX, currentTarget }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    pointAt((clientX - left) / width);
  };
  return h('section.card.chart', { 'aria-label': title },
    h('h2', {}, title),
    h('div.legend', {}, Object.entries(lines).map(([key, name], index) => h('span', { style: { '--color': COLORS[index] } },
      h('b', {}, Number.isFinite(shown[key]) ? format(shown[key]) : '–'), ` ${name}`))),
    h('div.scale', {}, [top, top / 2, 0].map((value) => h('span', {}, format(value)))),
    h('svg', { 'viewBox': '0 0 100 100', 'preserveAspectRatio': 'none', 'aria-hidden': 'true', onpointermove, 'onpointerleave': () => pointAt(undefined) },
      h('path.rule', { d: `M0 0H100M0 50H100M0 100H100${pointed ? `M${xOf(pointed)} 0V100` : ''}` }),
      Object.keys(lines).map((key, index) => h('path.line', {
        style: { stroke: COLORS[index] },
        d: pathOf(history.map((point) => [xOf(point), 100 - (100 * point[key]) / top])),
      })).reverse()),
    h('div.span', {}, h('span', {}, `${duration(span)} ago`), h('span', {}, pointed ? moment(pointed.time).slice(11) : 'now')));
}
