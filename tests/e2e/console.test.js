// A game master's work in Chromium, by clicks and keys, against the page that the admin port serves.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { after, test } = require('node:test');
const { Tab, launch, settles } = require('./support/browser');
const { Disk } = require('./support/disk');
const { DRILL, Server, TOKEN, scratch, writeGame } = require('./support/server');
const { GAME, cross, twoShores } = require('./support/shores');
const { until } = require('./support/waiting');

const MARKUP = '<img src=x onerror=alert(1)>';
const launching = launch();
after(async () => (await launching).close());

const card = (title) => `section[aria-label="${title}"]`;
const notices = (player) => player.events.filter(({ ev }) => ev === 'notice');

class Console extends Tab {
  urls = [];

  /** It must end the test with no uncaught error. A refusal's status is none. */
  static async open(t, server) {
    const context = await (await launching).newContext({ viewport: { width: 1280, height: 720 } });
    const tab = Object.assign(new Console(), await Tab.open(context), { server });
    tab.page.on('request', (request) => tab.urls.push(request.url()));
    t.after(async () => {
      await context.close();
      assert.deepEqual(tab.faults.filter((fault) => !fault.startsWith('Failed to load resource')), []);
    });
    await tab.page.goto(server.adminUrl);
    return tab;
  }

  static async signedIn(t, server) {
    const tab = await Console.open(t, server);
    await tab.signIn(TOKEN);
    await tab.shows('main h1', 'Overview');
    return tab;
  }

  async signIn(token) {
    await this.page.getByLabel('Your name').fill('Zoë 李');
    await this.page.getByLabel('Admin token').fill(token);
    await this.press('Sign in');
  }

  follow(name, within = 'body') {
    return this.page.locator(within).getByRole('link', { name, exact: true }).first().click();
  }

  visit(hash) {
    return this.page.goto(`${this.server.adminUrl}/#/${hash}`);
  }

  /** Fills the dialog's fields, by their labels, and presses its button. */
  async answer(verb, values = {}) {
    for (const [label, value] of Object.entries(values)) {
      const field = this.page.locator('dialog').getByLabel(label);
      if (value.choose) await field.selectOption({ label: value.choose });
      else if (value.file) await field.setInputFiles(value.file);
      else await field.fill(value);
    }
    await this.press(verb, 'dialog');
  }

  /** Presses a button of the page, answers what it asks, and waits until the server has agreed. */
  async act(name, verb, values) {
    await this.press(name, 'main');
    await this.confirm(verb, values);
  }

  async confirm(verb, values) {
    await this.answer(verb, values);
    await this.shows('dialog', '');
  }

  /** Waits until the cells of a table are these, from the column `first` on. */
  lists(within, rows, first = 0) {
    const read = () => this.page.locator(`${within} tbody tr`).evaluateAll((all) => all.map((row) => [...row.cells].map((cell) => cell.textContent)));
    return settles(async () => (await read()).map((cells) => cells.slice(first, first + (rows[0]?.length ?? 0))), rows);
  }

  async download(name) {
    const [download] = await Promise.all([this.page.waitForEvent('download'), this.press(name)]);
    const file = path.join(scratch(), download.suggestedFilename());
    await download.saveAs(file);
    return file;
  }
}

test('the page is served under a strict policy, and only on the admin port', async (t) => {
  const server = await Server.start(t);
  const { headers } = await fetch(server.adminUrl);
  assert.match(headers.get('content-security-policy'), /^default-src 'none'; script-src 'self';.*frame-ancestors 'none'; require-trusted-types-for 'script'$/);
  assert.equal(headers.get('cache-control'), 'no-store');
  assert.equal((await fetch(`${server.gameUrl.replace('ws', 'http')}/console/main.js`)).status, 404);
  for (const [name, status] of [['x'.repeat(64), 200], ['x'.repeat(65), 400], ['\xff', 400]]) {
    const response = await fetch(`${server.adminUrl}/v1/status`, { method: 'POST', headers: { 'authorization': `Bearer ${TOKEN}`, 'x-operator': name } });
    assert.equal(response.status, status, name);
  }
});

test('signing in, the live charts, a stall, a restart and signing out', async (t) => {
  const { server, disk } = await Disk.serve(t);
  const tab = await Console.open(t, server);
  await tab.signIn('not-the-token');
  await tab.shows('.problem', 'That is not the admin token.');
  await tab.signIn(TOKEN);
  await tab.shows(`${card('Players')} .legend`, '0 in the world0 connected');
  const [ada] = [await server.player(), await server.player(), await server.connect()];
  for (let i = 0; i < 7; i++) await ada.request('move', i < 2 ? {} : { to: [6, 6] });
  await tab.shows(`${card('Players')} .legend`, '2 in the world3 connected');
  await tab.shows(`${card('Busiest ops since the start')} tbody tr:first-child td`, 'move\n7\n2');
  // The scale goes up to 4, so the line of players starts at the bottom and ends half way up.
  assert.match(await tab.page.locator(`${card('Players')} .line`).last().getAttribute('d'), /^M[\d.]+ 100\.00.*L100\.00 50\.00h0$/);
  await tab.shows(`${card('Loop lag')} .legend`, /^[\d.,]+ ms p99/);

  // Half of 10 durations are up to 1 s and the rest up to 3 s, so the 9th is taken to be 1 + 2 * 4/5.
  assert.equal(await tab.page.evaluate(async () => {
    const { parse, quantile } = await import('/console/model/metrics.js');
    const reading = (low, all) => parse(`x_bucket{le="1"} ${low}\nx_bucket{le="3"} ${all}\nx_bucket{le="+Inf"} ${all}\n`);
    return quantile(reading(100, 100), reading(105, 110), 'x', 0.9);
  }), 2.6);

  disk.fail('write', 'ENOSPC');
  const saved = server.admin('run', { actor: ada.id, actions: [{ do: 'xp', amount: 1 }] }).catch(() => {});
  await tab.shows('.banner', /cannot save/);
  disk.mend();
  await saved;

  await tab.page.reload();
  await tab.shows('main h1', 'Overview');
  await server.stop();
  await tab.shows('.banner', /does not answer/);
  await server.boot({ 'admin.listen': new URL(server.adminUrl).host, 'admin.token': 'another-token-for-tests' });
  await tab.shows('.problem', 'The token is no longer accepted.');
  await tab.signIn('another-token-for-tests');
  await tab.press('Sign out');
  await tab.page.reload();
  await tab.shows('h1', 'questd console');
  assert.deepEqual(tab.urls.filter((url) => !url.startsWith(server.adminUrl) || url.includes('token')), []);
});

test('finding a player, and each thing that can be done to it', async (t) => {
  const server = await Server.start(t);
  const ada = await (await server.connect()).play({ name: 'Ada' });
  await (await server.player({ name: 'Adam' })).close();
  await server.player({ name: 'Bo' });
  await ada.ok('auth.register', { name: 'lovelace', password: 'the first password' });
  await ada.ok('hello', { protocol: 1, build: MARKUP });
  const tab = await Console.signedIn(t, server);
  await tab.follow('Players');
  await settles(async () => (await tab.page.locator(`${card('In the world')} td:first-child`).allTextContents()).sort(), ['Ada', 'Bo']);
  await tab.page.getByLabel('Name or id').pressSequentially('ad');
  await tab.lists(card('Characters'), [['Ada', 'hero', '1', 'online'], ['Adam', 'hero', '1', 'offline']]);
  await tab.page.getByLabel('Name or id').fill(ada.id);
  await tab.lists(card('Characters'), [['Ada']]);
  await tab.follow('Ada');
  await tab.shows(card('Character'), /hp200 of 200/);
  await tab.shows(card('Account'), /Loginlovelace.*127\.0\.0\.1, build <img src=x onerror=alert\(1\)>/);

  await tab.act('Give', 'Give', { 'What to give': { choose: 'potion' }, 'How many': '5' });
  await tab.press('Take', 'main');
  await tab.answer('Take', { 'What to take': { choose: 'potion' }, 'How many': '6' });
  await tab.shows('dialog .problem', /potion/);
  await tab.confirm('Take', { 'How many': '2' });
  await tab.lists(card('Items'), [['potion', '3', 'bag']]);
  await tab.act('Message', 'Send', { Message: 'Behave' });
  await until(ada, () => JSON.stringify(notices(ada)).includes('Behave'));
  await tab.act('Rename', 'Rename', { 'New name': 'Augusta' });
  await tab.shows('main h1', 'Augustaonline');
  await tab.act('Mute', 'Mute');
  await ada.refused('forbidden', 'chat', { channel: 'near', text: 'Hello' });
  await tab.press('Unmute');
  await tab.shows('main h1', 'Augustaonline');
  await tab.act('Make staff', 'Make staff');

  await tab.act('Kick', 'Cancel');
  await ada.sync();
  await tab.act('Kick', 'Kick');
  assert.equal(await ada.closed, 4002);
  await tab.act('Ban', 'Ban', { 'For how long': { choose: '1 day' }, 'Reason': MARKUP });
  await tab.shows(`${card('Account')} q`, MARKUP);
  const again = await server.connect();
  assert.equal((await again.refused('forbidden', 'auth.resume', { session: ada.session })).details.left, 86_400_000);
  await tab.press('Unban');
  await tab.shows('main h1', 'Augustaofflinestaff');
  await tab.act('Revoke', 'Revoke');
  await again.refused('not_authenticated', 'auth.resume', { session: ada.session });
  await tab.press('Reset password');
  await tab.answer('Reset');
  await again.ok('auth.login', { name: 'lovelace', password: await tab.page.locator('.secret').textContent() });
  await tab.confirm('Close');

  await tab.follow('Audit log');
  const ops = ['account.password', 'account.revoke', 'unban', 'ban', 'kick', 'staff', 'unmute', 'mute', 'character.rename', 'tell', 'run', 'run', 'run'];
  await tab.lists('main', ops.map((op) => ['Zoë 李 127.0.0.1', op, `#${ada.account}`]), 1);
  await tab.shows('main tbody', /reason <img src=x onerror=alert\(1\)>/);
  assert.equal(await tab.page.locator('main img').count(), 0);
  for (let i = 0; i < 100; i++) await server.ok('broadcast', { text: `Number ${i}` });
  await tab.page.reload();
  await tab.press('Older');
  await settles(() => tab.page.locator('tbody tr').count(), 100 + ops.length);
});

test('what is done to the whole server, and where things went', async (t) => {
  const folder = writeGame({}, DRILL);
  const server = await Server.start(t, { 'game.dir': folder });
  const ada = await server.player({ name: 'Ada' });
  const tab = await Console.signedIn(t, server);
  await tab.act('Broadcast', 'Send', { 'Message to everyone': 'Good evening' });
  await until(ada, () => JSON.stringify(notices(ada)).includes('Good evening'));
  await tab.act('Start maintenance', 'Start maintenance', { Message: 'Back soon' });
  // A banner moves the buttons, and a click is lost if they move under it.
  await tab.shows('.banner', 'Maintenance is on: Back soon');
  await tab.act('Set cap', 'Save', { 'Most players': '40' });
  await tab.act('Set build', 'Save', { Build: '1.4.2' });
  await tab.act('Drain', 'Drain', { Countdown: '600' });
  await tab.shows('.banner', 'Maintenance is on: Back soon\nDraining: players are sent away in 10 minutes.');
  const admission = async () => (({ maintenance, drain_left, player_cap, lowest_build }) => [maintenance, drain_left, player_cap, lowest_build])(await server.ok('status'));
  assert.deepEqual(await admission(), ['Back soon', 600_000, 40, '1.4.2']);
  await tab.press('Cancel drain');
  await tab.shows('.banner', 'Maintenance is on: Back soon');
  await tab.act('End maintenance', 'End maintenance');
  await tab.shows('.banner', '');
  await tab.act('Set cap', 'Save', { 'Most players': '' });
  await tab.act('Set build', 'Save', { Build: '' });
  assert.deepEqual(await admission(), [undefined, undefined, undefined, undefined]);

  fs.writeFileSync(path.join(folder, 'more.json'), '{"items": {"cup": {"nme": "Tin cup"}}}');
  await tab.press('Reload the game');
  await tab.answer('Check');
  await tab.shows('dialog .problem', /more\.json:1: .*nme/);
  fs.writeFileSync(path.join(folder, 'more.json'), '{"items": {"cup": {"name": "Tin cup"}}}');
  await tab.answer('Check');
  await tab.shows('dialog', /Addeditems\.cup/);
  await tab.confirm('Reload');
  await settles(() => tab.page.evaluate(async () => (await import('/console/model/live.js')).nameOf('items', 'cup')), 'Tin cup');

  await tab.follow('Grants');
  await tab.press('Grant to everyone');
  await tab.answer('Review', { 'What to give': { choose: 'Tin cup' }, 'Other actions': '{"do": "give", "currency": "gold", "count": 1200}' });
  await tab.shows('dialog .callout div', '1 × Tin cup\n1,200 × gold');
  await tab.confirm('Grant');
  await until(ada, () => ada.state.wallet?.gold === 1200);
  await tab.lists('main', [['1', '1 × Tin cup1,200 × gold', 'character']]);
  await tab.act('End', 'End it');
  await tab.shows('main .empty', 'None is open.');

  const [{ id: cup }] = ada.items('cup');
  await server.run(ada.id, { do: 'take', currency: 'gold', count: 200 });
  await tab.visit(`character/${ada.id}`);
  await tab.follow('Tin cup');
  await tab.lists(card(`Tin cup #${cup}`), [['Ada', '+1', 'admin']], 1);
  await tab.follow('Ada');
  await tab.shows(card('Items'), /Tin cup/);
  await ada.ok('item.destroy', { item: cup });
  await tab.shows(card('Items'), /It holds none/);
  await tab.follow('Item history');
  await tab.page.getByLabel('Item id').fill(cup);
  await tab.key('Enter');
  await tab.lists(card(`Tin cup #${cup}`), [['Ada', '+1', 'admin'], ['Ada', '−1', 'item.destroy']], 1);
  await tab.follow('Currency flows');
  await tab.follow('7 days');
  await tab.shows('.figure', '+1,200 in\n−200 out\n+1,000 net');
});

test('backing up, rolling back, exporting, importing and deleting', async (t) => {
  const server = await Server.start(t);
  const ada = await server.player({ name: 'Ada' });
  const give = (count) => server.run(ada.id, { do: 'give', currency: 'gold', count });
  const gold = async () => (await server.ok('inspect', { character: ada.id })).state.wallet.gold;
  await give(10);
  const tab = await Console.signedIn(t, server);
  await tab.follow('Backups');
  await tab.press('Back up now');
  await tab.shows('main .path', /world\.db\.backups/);
  await give(20);
  await tab.visit(`character/${ada.id}`);
  const file = await tab.download('Export');
  await give(40);

  await tab.press('Roll back', 'main');
  await tab.answer('Preview');
  await tab.lists('dialog', [['gold', '70', '10']]);
  assert.equal(await gold(), 70);
  await tab.confirm('Roll back');
  assert.equal(await gold(), 10);

  await tab.press('Delete character');
  await tab.answer('Delete', { 'type its id': '0' });
  assert.equal(await gold(), 10);
  await tab.confirm('Delete', { 'type its id': ada.id });
  await tab.shows(`${card('Characters')} .empty`, 'It has none.');

  const edited = path.join(scratch(), 'edited.json');
  fs.writeFileSync(edited, fs.readFileSync(file, 'utf8').replace('"Ada"', '"Eve"'));
  await tab.press('Import');
  await tab.answer('Preview', { File: { file: edited } });
  await tab.shows('dialog .problem', /sign|edit/);
  await tab.answer('Preview', { File: { file } });
  await tab.shows('dialog .body p:first-child', 'It has been deleted, and will come back.');
  await tab.confirm('Import');
  await tab.shows(card('Character'), /gold30/);

  assert.equal(JSON.parse(fs.readFileSync(await tab.download('Export its data'))).account, ada.account);
  await tab.act('Delete account', 'Delete', { 'type its id': ada.account });
  await tab.shows('main h1', 'Players');
  await tab.visit(`account/${ada.account}`);
  await tab.shows('main .problem', `there is no account ${ada.account}`);
});

test('the page of nodes shows who has each zone, a node that differs, and the loss of one', async (t) => {
  const { cluster, west, east } = await twoShores(t, {}, { 'game.dir': writeGame({ 'game.json': { ...GAME, items: { shell: {} } } }) });
  await cross(await west.player(), east);
  const [first, second] = (await west.ok('nodes')).nodes.map(({ epoch }) => epoch);
  const tab = await Console.signedIn(t, west);
  const owners = `${card('Zones')} td:nth-child(3)`;
  await tab.follow('Nodes');
  await tab.shows(owners, `#${second}\n#${first}`);
  await tab.shows(`${card('2 nodes')} td:nth-child(3)`, '0\n1');
  await tab.shows('.banner', `Node #${second} differs in its content.`);
  await tab.shows('.pulse', '1 player online');

  await cluster.kill(east);
  await tab.shows(owners, `#${first}\n#${first}`);
  await tab.shows('.banner', '');
});
