// Plays in Chromium, by clicks and keys, against the page that the server itself serves.
'use strict';
const assert = require('node:assert/strict');
const path = require('node:path');
const { after, test } = require('node:test');
const { Tab, launch, settles } = require('./support/browser');
const { serveTls } = require('./support/edge');
const { fair } = require('./support/fair');
const { ROOT, Server, writeGame } = require('./support/server');
const { GAME, twoShores } = require('./support/shores');

const launching = launch();
after(async () => (await launching).close());

const serve = (t, folder) => Server.start(t, { 'game.dir': folder, 'server.clock': 'real' });
const serveFair = (t, text) => serve(t, writeGame({ 'game.json': fair(text) }));

/** A page that must end the test with no uncaught error. */
async function open(t, context) {
  const own = context ?? (await (await launching).newContext({ viewport: { width: 1280, height: 720 }, reducedMotion: 'reduce' }));
  const tab = await Tab.open(own);
  t.after(async () => {
    await tab.page.close();
    assert.deepEqual(tab.faults, []);
  });
  return tab;
}

const join = async (t, server, name) => (await open(t)).play(server, name);
const stat = (id) => `[data-stat=${id}] b`;

test('in the starter game, two players equip, move, talk, form a party, kill and finish a quest', async (t) => {
  const server = await serve(t, path.join(ROOT, 'config/games/starter'));
  const [ada, bo] = [await join(t, server, 'Ada'), await join(t, server, 'Bo')];

  // A warrior has 12 vitality, and the helm adds 3.
  await ada.key('c');
  await ada.button('Iron helm', '.bag').hover();
  await ada.shows('#tip', /Vitality12 → 15/);
  await ada.shows(stat('vitality'), '12');
  await ada.press('Iron helm', '.bag');
  await ada.shows(stat('vitality'), '15');
  await ada.page.locator(stat('vitality')).hover();
  await ada.shows('#tip', /Base12Iron helm\+3Total15/);
  await ada.press('Short sword', '.bag');
  await ada.key('Escape');

  await bo.clickGround([6, 6]);
  await settles(async () => (await ada.placeOf('Bo'))?.map(Math.round), [6, 6]);
  // However long the key is down, the village ends to the west before Ada's sight does.
  await bo.page.keyboard.down('a');
  await settles(async () => (await ada.placeOf('Bo'))[0] < 5, true);
  await bo.page.keyboard.up('a');
  await bo.say('Good hunting');
  await ada.shows('#chat .lines', /Bo: Good hunting/);
  await bo.key('p');
  await bo.press('Invite', '#window');
  await ada.press('Join');
  await bo.shows('.unit.member', /^Ada/);
  await bo.page.close();

  await ada.clickActor('elder');
  await ada.page.getByText('I will thin the pack.').click();
  await ada.press('I will.');
  await ada.shows('#tracker', /Kill grey wolves0\/3/);
  // Only the walks there and back are skipped.
  await server.run(ada.id, { do: 'teleport', zone: 'moor', pos: [15, 13] });
  await ada.shows('#menu', /The moor/);
  for (const kills of [1, 2, 3]) {
    await settles(async () => {
      if (!(await ada.page.locator('#hotbar .on').count())) await ada.key('1');
      return Number((await ada.page.locator('#tracker').textContent()).match(/wolves(\d)\/3/)[1]) >= kills;
    }, true);
  }
  await ada.shows('#tracker', /Return to Elder Maren/);
  await server.run(ada.id, { do: 'teleport', zone: 'millbrook', pos: [8, 8] });
  await ada.clickActor('elder');
  await ada.page.getByText('Here are their pelts.').click();
  await ada.shows('#chat .lines', /Quest complete: Wolves at the fold/);
  await ada.press('Farewell.');

  await server.run(ada.id, { do: 'give', currency: 'gold', count: 100 });
  await ada.clickActor('smith');
  await ada.press('Show me your wares.');
  await ada.press('Buy Oak shield');
  await ada.shows('#chat .lines', /Received 1 × Oak shield/);
});

test('in the tactics game, a run starts, and fighters move, undo, wait and attack', async (t) => {
  const tab = await join(t, await serve(t, path.join(ROOT, 'config/games/tactics')), 'Ada');
  await tab.key('u');
  await tab.press('Swap in');
  await tab.shows('.unit.member b', /^(?!.*Osric).*Pike/s);
  await tab.key('r');
  await tab.press('Start The Ember Road');
  await tab.page.getByRole('button', { name: /^Fight/ }).click();

  // Pike is the fastest, and has the fourth place.
  await tab.shows('.controls', /Pike’s turn1 action · 4 steps/);
  await tab.clickGround([1.5, 5.5]);
  await tab.shows('.controls', /3 steps/);
  await settles(() => tab.placeOf('pike'), [1.5, 5.5]);
  await tab.key('z');
  await tab.shows('.controls', /4 steps/);
  await settles(() => tab.placeOf('pike'), [1.5, 4.5]);

  // The foes come to those who wait, and the archer reaches furthest.
  await settles(async () => {
    if (!(await tab.button('End turn').isEnabled())) return false;
    if (/Wren’s/.test(await tab.page.locator('.controls').textContent()) && (await tab.foeInReach())) return true;
    await tab.endTurn();
    return false;
  }, true);
  await tab.clickGround(await tab.foeInReach());
  await tab.shows('.controls', /Wren’s turn0 actions/);
  await tab.shows('#wire .frame b', /↓ cast ok · .*damage/);
  await tab.press('Concede');
  await tab.shows('#chat .lines', /Defeat/);
});

test('a zone at negative positions is shown, and walked by a click on its map', async (t) => {
  const game = fair();
  game.zones.cellar = { origin: [-80, -60], size: [40, 20] };
  game.game.start = { class: 'guest', zone: 'cellar', pos: [-70, -50] };
  const tab = await join(t, await serve(t, writeGame({ 'game.json': game })), 'Ada');
  await tab.clickGround([-68, -52]);
  await settles(async () => (await tab.placeOf('Ada')).map(Math.round), [-68, -52]);
  await tab.page.locator('#minimap').click();
  await settles(async () => (await tab.placeOf('Ada')).map(Math.round), [-60, -50]);
});

test("an operator's notices are shown as text", async (t) => {
  const server = await serveFair(t);
  const tab = await join(t, server, 'Ada');
  await server.ok('broadcast', { text: '<b>hello</b>' });
  await server.ok('drain', { seconds: 600 });
  await tab.shows('#chat .lines', /Closing in 600 s.*Server: <b>hello<\/b>/);
});

test('a game with no colours plays: quests, loot, things, recipes, points, skills, ops and the stash', async (t) => {
  const tab = await join(t, await serveFair(t), 'Ada');
  await tab.clickActor('warden');
  await tab.press('Accept');
  await tab.key('Escape');
  await tab.clickActor('moth');
  await tab.shows('#chat .lines', /You defeated Moth/);
  await tab.shows('#hotbar .wait', /^[123]\d$/);
  await tab.key('e');
  await tab.shows('#chat .lines', /Received 1 × Plank/);
  await tab.clickActor('warden');
  await tab.press('Hand in');
  await tab.shows('#chat .lines', /Received 7 × Gold/);
  await tab.key('Escape');
  await tab.clickActor('crate');
  await tab.shows('#chat .lines', /Plank.*Plank/s);
  await tab.key('o');
  await tab.press('Craft: Make stool');
  await tab.shows('#chat .lines', /Received 1 × Stool/);

  // The moth was worth a level. Might is then (10 + 1 + 5) x 2.
  await tab.key('k');
  await tab.press('Lifting');
  await tab.press('Heaving');
  await tab.key('c');
  await tab.press('Raise Might');
  await tab.shows(stat('might'), '32+');

  await tab.key('g');
  await tab.page.getByLabel('Coins').fill('4');
  await tab.press('game.wish');
  await tab.shows('#chat .lines', /Received 4 × Gold/);
  await tab.key('Escape');

  await tab.clickActor('locker');
  await tab.page.locator('.stash').waitFor();
  await tab.button('Club', '.bag').dragTo(tab.page.locator('.worn .cell'));
  await tab.shows(stat('might'), '38+');
  await tab.press('Stool', '.bag');
  await tab.button('Stool', '.stash').waitFor();
});

test('two players trade, and duel with a stack', async (t) => {
  const server = await serveFair(t);
  const [ada, bo] = [await join(t, server, 'Ada'), await join(t, server, 'Bo')];
  await ada.key('p');
  await ada.press('Trade');
  await bo.press('Trade', '#notices');
  await ada.press('bag');
  await ada.press('Club', '.bag');
  await bo.shows('#counter', /You get1 × Club/);
  await bo.press('Accept the trade');
  await ada.press('Accept the trade');
  await bo.shows('#chat .lines', /Received 1 × Club/);

  await ada.key('p');
  await ada.press('Bout');
  await bo.press('Fight');
  await ada.shows('.controls', /Ada’s turn/);
  await ada.key('1');
  await ada.clickActor('Bo');
  await bo.shows('.order', /Stack.*SwatAda → Bo/);
  await bo.press('Pass');
  await bo.shows('.unit.self .bar', 'Hp30 / 50');
});

test('names, chat and content are shown as text, never as markup', async (t) => {
  const text = '<img src=x id=made><u>&amp;</u>';
  const literal = new RegExp(text);
  const server = await serveFair(t, text);
  const tab = await open(t);
  await tab.page.addInitScript(() => {
    const { document, MutationObserver } = globalThis;
    globalThis.made = 0;
    new MutationObserver(() => (globalThis.made += document.querySelectorAll('img, u').length)).observe(document, { subtree: true, childList: true });
  });
  await tab.play(server, text);
  await tab.shows('#menu > b', text);
  await tab.shows('.unit.self b', text);
  await tab.say(text);
  await tab.shows('#chat [data-kind=near]', `${text}: ${text}`);
  await tab.shows('#wire', literal);
  await tab.clickActor('crier');
  await tab.shows('.speech', text);
  await tab.shows('.choice', text);
  await tab.key('c');
  await tab.button(text, '.bag').hover();
  await tab.shows('#tip h4', text);
  await tab.send(JSON.stringify({ op: 'equip', item: text }));
  await tab.shows('#wire output', literal);
  await tab.press('Leave');
  await tab.shows('#lobby h1', text);
  await tab.shows('.classes small', text);
  assert.equal(await tab.page.evaluate(() => globalThis.made), 0);
});

test('the side panel sends a request by hand and hides secrets; unknown fields, events and codes are ignored', async (t) => {
  const server = await serveFair(t);
  const tab = await open(t);
  await tab.page.routeWebSocket(/./, (socket) => socket.connectToServer().onMessage((message) => {
    const frame = JSON.parse(message);
    if (frame.error) frame.error.code = 'from_the_future';
    const events = [{ ev: 'eclipse' }, { ev: 'constructor' }, ...(frame.events ?? [])];
    socket.send(JSON.stringify({ ...frame, weather: 'fog', state: { ...frame.state, moon: { phase: frame.seq } }, events }));
  }));
  await tab.play(server, 'Ada');
  await tab.shows('#wire', /"session":"•••".*"device":"•••"/s);
  await tab.send('{"op": "equip"');
  await tab.shows('#wire output.bad', /JSON/);
  await tab.send('{"op": "unequip", "slot": "hand"}');
  await tab.shows('#wire output.bad', /^from_the_future: /);
  await tab.send('{"op": "equip", "item": "club"}');
  await tab.shows('#wire .frame b', /↓ equip ok · eclipse/);
  await tab.key('c');
  await tab.shows(stat('might'), '13');
});

test('with the server down the page says so, and it comes back by itself, even to an empty world', async (t) => {
  const server = await serveFair(t);
  const tab = await join(t, server, 'Ada');
  await tab.key('c');
  await server.stop('SIGKILL');
  await tab.shows('#outage', /not answering/);
  await server.boot({ 'server.listen': new URL(server.gameUrl).host });
  await tab.shows('#outage', '');
  await tab.press('Club', '.bag');
  await tab.shows(stat('might'), '13');
  await tab.page.reload();
  await tab.shows('.unit.self b', 'Ada');

  await server.restart({ 'store.path': path.join(server.folder, 'other.db') });
  await tab.page.getByLabel('Name').fill('Bo');
  await tab.press('Play');
  await tab.shows('.unit.self b', 'Bo');
});

test('a tab that draws nothing and whose timers fire once a minute, as in the background, stays connected', async (t) => {
  const server = await serveFair(t);
  const tab = await open(t);
  let sockets = 0;
  tab.page.on('websocket', () => sockets++);
  await tab.page.clock.install();
  await tab.play(server, 'Ada');
  const other = await server.player({ name: 'Bo' });
  const heard = () => tab.page.evaluate(async () => (await import('/playground/model/journal.js')).lines.length);
  await tab.page.clock.pauseAt((await tab.page.evaluate(() => Date.now())) + 5000);
  for (const minute of [1, 2, 3]) {
    await tab.page.clock.fastForward(60_000);
    await other.ok('chat', { text: `minute ${minute}` });
    await settles(heard, minute);
  }
  await tab.page.clock.resume();
  await tab.shows('#chat .lines', /minute 3/);
  assert.equal(sockets, 1);
});

test('a second tab takes the guest over, unless it is opened as another player', async (t) => {
  const server = await serveFair(t);
  const first = await join(t, server, 'Ada');
  const other = await (await open(t, first.page.context())).play(server, 'Bo', '?guest=2');
  await settles(() => other.placeOf('Ada'), [5, 5]);
  await other.page.goto(first.page.url());
  await other.page.getByRole('button', { name: /^Ada/ }).click();
  await first.shows('#outage', /another tab/);
  await first.press('Play here');
  await other.shows('#outage', /another tab/);
  await first.shows('#outage', '');
});

test('it plays over https', async (t) => {
  const server = await serveTls(t, { 'game.dir': writeGame({ 'game.json': fair() }), 'server.clock': 'real' });
  const context = await (await launching).newContext({ ignoreHTTPSErrors: true, reducedMotion: 'reduce' });
  const ada = await (await open(t, context)).play(server, 'Ada');
  assert.deepEqual([new URL(ada.page.url()).protocol, (await server.ok('status')).players], ['https:', 1]);
});

test('the page follows its character to a node with another catalogue, and back when that node dies', async (t) => {
  const renamed = { ...GAME, zones: { ...GAME.zones, east: { ...GAME.zones.east, name: 'Far shore' } } };
  const { cluster, west, east } = await twoShores(t, {}, { 'game.dir': writeGame({ 'game.json': renamed }) });
  const ada = await join(t, west, 'Ada');
  const playersOn = (node) => async () => (await node.ok('status')).players;
  await west.run(ada.id, { do: 'teleport', zone: 'east', pos: [5, 5] });
  await ada.shows('#menu', /Far shore/);

  // The page is the west's, so its entry is redirected.
  await ada.page.reload();
  await ada.shows('#menu', /Far shore/);
  await ada.say('Land ho');
  await ada.shows('#chat .lines', /Ada: Land ho/);
  assert.deepEqual([await playersOn(west)(), await playersOn(east)()], [0, 1]);

  await cluster.kill(east);
  await settles(playersOn(west), 1);
  await ada.shows('#menu', /East shore/);
});

test('the party window names a member who has gone to another node, and its zone', async (t) => {
  const { west } = await twoShores(t);
  const [ada, bo] = [await join(t, west, 'Ada'), await join(t, west, 'Bo')];
  await bo.key('p');
  await bo.press('Invite', '#window');
  await ada.press('Join');
  await bo.shows('#window', /Kick/);
  await west.run(ada.id, { do: 'teleport', zone: 'east', pos: [5, 5] });
  await ada.shows('#menu', /East shore/);
  await bo.shows('#window', /Ada.*East shore/);
  await bo.press('Kick', '#window');
  await bo.shows('#window', /^(?!.*Ada)/);
});
