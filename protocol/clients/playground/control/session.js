// Gets the player in as a guest, and keeps the page's view of the connection.
import { choose, game } from '../model/game.js';
import { notify } from '../model/journal.js';
import { client, forBrowser, forTab, request } from '../model/link.js';
import { forgetAnswers } from '../model/queries.js';
import { hear, notice } from './news.js';

/** @typedef {import('../model/game.js').Data} Data */

const RETRY_MS = 2000;
/** Changes to these happen all the time, and hardly alter what a query answers. */
const RESTLESS = ['pos', 'motion', 'facing', 'pools', 'cooldowns', 'shared_cooldowns', 'recovery', 'attacking'];

export const session = {
  /** The account's, once it has logged in. @type {Data[] | undefined} */
  characters: undefined,
  /** Why the page is not connected, or ''. */
  trouble: '',
  /** It will not try again unless it is asked to. */
  hasStopped: false,
  /** Why the lobby's last request was refused. */
  refusal: '',
};

/** @param {Partial<typeof session>} change */
function report(change) {
  Object.assign(session, change);
  game.dirty = true;
}

async function loadCatalog() {
  game.catalog = await client.catalog();
  game.revision++;
  game.dirty = true;
  document.title = `${game.catalog.game.name ?? 'A game'} · questd playground`;
}

async function listCharacters() {
  report({ characters: (await request('character.list')).characters });
}

/** @param {string} character */
export async function enter(character) {
  try {
    await client.enter(character);
  } catch (error) {
    return report({ refusal: /** @type {Error} */ (error).message });
  }
  forTab.setItem('questd.character', character);
  report({ refusal: '' });
}

/** @param {string} name @param {string} kind */
export async function create(name, kind) {
  try {
    const { character } = await request('character.create', { name, class: kind });
    await enter(character);
    await listCharacters();
  } catch (error) {
    report({ refusal: /** @type {Error} */ (error).message });
  }
}

export async function leave() {
  forTab.setItem('questd.character', '');
  await request('character.leave').then(listCharacters).catch((error) => notify(error.message, 'error'));
}

let isStarting = false;

/** Connects and logs in, however long that takes. A reloaded tab goes back to its character. */
export async function start() {
  if (isStarting) return;
  isStarting = true;
  report({ hasStopped: false });
  try {
    await client.connect();
    await loadCatalog();
    if (!client.session) await client.loginAsGuest();
    const { characters } = await request('character.list');
    const last = forTab.getItem('questd.character');
    if (last && !client.actor && characters.some((/** @type {Data} */ each) => each.character === last)) await enter(last);
    report({ characters, trouble: '' });
  } catch (error) {
    if (!session.hasStopped) {
      report({ trouble: `Cannot log in: ${/** @type {Error} */ (error).message}. Trying again…` });
      setTimeout(start, RETRY_MS);
    }
  }
  isStarting = false;
}

/** @type {Record<number, string>} */
const FAREWELLS = {
  4001: 'This guest is now playing in another tab.',
  4002: 'The server has removed this player.',
  4003: 'The server wants a newer client.',
};

client.on('status', ({ status, code, retryInMs }) => {
  if (status === 'online') {
    game.revision++;
    report({ trouble: '' });
  } else if (status !== 'closed') {
    if (retryInMs) report({ trouble: 'The server is not answering. Reconnecting…' });
  } else if (code && FAREWELLS[code]) {
    report({ trouble: FAREWELLS[code], hasStopped: true });
  } else {
    // The session or the character is gone, as with a new database.
    report({ trouble: 'Logging in again…', characters: undefined });
    setTimeout(start, RETRY_MS);
  }
});

client.on('catalog', () => loadCatalog().catch(() => setTimeout(start, RETRY_MS)));
client.on('event', hear);

client.on('change', (changes) => {
  const isArrival = game.self !== (client.actor ?? '');
  Object.assign(game, { state: client.state, self: client.actor ?? '', dirty: true });
  if (isArrival) {
    forgetAnswers();
    const isNewcomer = game.self && !forBrowser.getItem('questd.played');
    const unit = game.catalog.game.roster?.leader_fights ? '' : (game.state.roster?.active?.[0] ?? '');
    choose({ target: '', unit, item: '', window: isNewcomer ? 'help' : '' });
    forBrowser.setItem('questd.played', 'yes');
  }
  const matters = (/** @type {string[]} */ [root, id, field]) => {
    if (root !== 'actors') return !['projectiles', 'volumes', 'drops'].includes(root);
    const isOwn = id === game.self || game.state.actors?.[id]?.master === game.self;
    return game.state.battle || (isOwn && !RESTLESS.includes(field));
  };
  if (changes.some(({ path }) => matters(path))) game.revision++;
  notice(changes, isArrival);
});
