// The frame around the pages: which is shown, its data, and the polling. A page's address is #/NAME/ARGUMENT.
import { render } from '../playground/ui/dom.js';
import { Refusal, session } from './model/api.js';
import { POLL_MS, live, readMetrics, readStatus } from './model/live.js';
import { account } from './pages/account.js';
import { audit } from './pages/audit.js';
import { backups } from './pages/backups.js';
import { character } from './pages/character.js';
import { economy } from './pages/economy.js';
import { entrance, signOut } from './pages/entrance.js';
import { grants } from './pages/grants.js';
import { items } from './pages/items.js';
import { nodes } from './pages/nodes.js';
import { overview } from './pages/overview.js';
import { players } from './pages/players.js';
import { duration, plural } from './ui/format.js';
import { button, h, hashOf } from './ui/parts.js';

/** @typedef {import('./model/api.js').Data} Data */
/**
 * @typedef {object} Page
 * @property {string} [section] The entry of the menu that it is under, if it has none of its own.
 * @property {(argument: string) => Promise<Data>} [load]
 * @property {(data: Data, argument: string) => boolean} [isLive] Whether to load it again at each poll.
 * @property {boolean} [whileStalled] It can be loaded though the server cannot save.
 * @property {(argument: string) => unknown} [top] What is shown even before its data has come.
 * @property {(data: Data, argument: string) => unknown} view
 */

/** @type {Record<string, Page>} */
const PAGES = { overview, nodes, players, character, account, items, economy, grants, backups, audit };
const MENU = { overview: 'Overview', nodes: 'Nodes', players: 'Players', items: 'Item history', economy: 'Currency flows', grants: 'Grants', backups: 'Backups', audit: 'Audit log' };

/** The data is always that of its own argument, which the address may have left behind. @type {{name: string, argument: string, data?: Data, problem?: string}} */
let shown = { name: '', argument: '' };
let [loadsBegun, loadsEnded] = [0, 0];

function route() {
  const [, given, argument = ''] = location.hash.split('/');
  const name = Object.hasOwn(PAGES, given) ? given : 'overview';
  try {
    return { name, argument: decodeURIComponent(argument) };
  } catch {
    return { name, argument };
  }
}

function banners() {
  const { stalled, maintenance, drain_left: left, node, players } = live.status;
  const banner = (/** @type {string} */ tone, /** @type {string} */ text) => h('p.banner', { class: tone, role: 'alert' }, text);
  if (live.isLost) return banner('bad', 'The server does not answer. What you see may be out of date.');
  return [
    stalled && banner('bad', `The server cannot save, so the game stands still. Look at its ${node ? 'database' : 'disk'} and its log.`),
    maintenance && banner('warn', `Maintenance is on: ${maintenance}`),
    left !== undefined && node && banner('warn', left ? `Draining: this node gives up its zones in ${duration(left)}.` : `Drained: this node has ${plural(players, 'player')} left.`),
    left !== undefined && !node && banner('warn', left ? `Draining: players are sent away in ${duration(left)}.` : 'Drained: only staff are left. It is safe to restart.'),
  ];
}

/** @param {string} section */
const menu = (section) => h('aside', {},
  h('div.brand', {}, h('img', { src: 'playground/icon.svg', alt: '' }), h('div', {}, h('b', {}, live.catalog.game?.name ?? 'questd'), h('small', {}, live.status.server))),
  h('nav', {}, Object.entries(MENU).filter(([name]) => name !== 'nodes' || live.status.node).map(([name, text]) => h('a', { 'href': hashOf(name), 'aria-current': name === section && 'page' }, text))),
  h('footer', {},
    h('p.pulse', { class: live.isLost || live.status.stalled ? 'bad' : 'good' }, live.isLost ? 'No answer' : `${plural(live.status.world_players ?? live.status.players ?? 0, 'player')} online`),
    h('p', {}, h('bdi', {}, session.operator), button('Sign out', () => signOut()))));

function frame() {
  const { name, argument } = route();
  const page = PAGES[name];
  const { data, problem } = shown.name === name ? shown : { data: undefined, problem: '' };
  const content = problem ? h('p.problem', { role: 'alert' }, problem) : data && page.view(data, shown.argument);
  return [menu(page.section ?? name), h('main', { key: name }, banners(), page.top?.(argument), content)];
}

function draw() {
  document.title = `${live.catalog.game?.name ?? 'questd'} console`;
  render(/** @type {Element} */ (document.getElementById('app')), session.token ? frame() : entrance());
}

async function load() {
  const wanted = route();
  if (!session.token) return;
  const turn = ++loadsBegun;
  const outcome = await (PAGES[wanted.name].load?.(wanted.argument) ?? Promise.resolve({})).then((data) => ({ data }), (error) => ({ problem: error.message }));
  loadsEnded++;
  if (turn !== loadsBegun) return;
  shown = { ...wanted, ...outcome };
  draw();
}

/** @param {(() => Promise<void>)[]} readers */
async function look(...readers) {
  if (!session.token) return;
  const wasLost = live.isLost;
  try {
    await Promise.all(readers.map((read) => read()));
    live.isLost = false;
    if (wasLost) load();
  } catch (error) {
    if (error instanceof Refusal && error.code === 'not_authenticated') signOut('The token is no longer accepted.');
    else live.isLost = true;
  }
  draw();
}

async function poll() {
  await look(readMetrics, readStatus);
  setTimeout(poll, POLL_MS);
  const mayLoad = loadsEnded === loadsBegun && !live.isLost && (!live.status.stalled || PAGES[shown.name]?.whileStalled) && !document.hidden;
  if (mayLoad && shown.data && PAGES[shown.name].isLive?.(shown.data, shown.argument)) load();
}

addEventListener('redraw', draw);
addEventListener('refresh', () => {
  look(readStatus, ...(live.readings.length ? [] : [readMetrics]));
  load();
});
addEventListener('hashchange', () => {
  const isNewPage = route().name !== shown.name;
  draw();
  const search = /** @type {HTMLInputElement | null} */ (document.querySelector('.search input'));
  if (search && search !== document.activeElement) search.value = route().argument;
  if (isNewPage) search?.focus();
  load();
});
draw();
load();
poll();
