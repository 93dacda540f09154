// Drives the playground in the Chromium that is on PATH.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { isDeepStrictEqual } = require('node:util');
const { chromium } = require('playwright-core');

const PATIENCE_MS = 60_000;
const QUIET = ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update', '--disable-sync'];

function launch() {
  const candidates = process.env.PATH.split(path.delimiter).flatMap((folder) => ['chromium', 'chromium-browser'].map((name) => path.join(folder, name)));
  const executablePath = candidates.find((file) => fs.existsSync(file));
  assert.ok(executablePath, 'there is no chromium on PATH');
  return chromium.launch({ executablePath, args: QUIET });
}

/** Waits for `read` to give `expected`, which is a value or a pattern for text. */
async function settles(read, expected) {
  const fits = (value) => (expected instanceof RegExp ? expected.test(value) : isDeepStrictEqual(value, expected));
  const deadline = Date.now() + PATIENCE_MS;
  let value = await read();
  while (!fits(value) && Date.now() < deadline) {
    await sleep(50);
    value = await read();
  }
  if (expected instanceof RegExp) assert.match(value, expected);
  else assert.deepEqual(value, expected);
}

/** One page, in a browser profile of its own unless it is given one. */
class Tab {
  /** Uncaught errors, and what the Content-Security-Policy refused. */
  faults = [];

  static async open(context) {
    const tab = Object.assign(new Tab(), { page: await context.newPage() });
    tab.page.setDefaultTimeout(PATIENCE_MS);
    tab.page.on('pageerror', (error) => tab.faults.push(error.stack));
    tab.page.on('console', (message) => message.type() === 'error' && !/WebSocket connection|ERR_CONNECTION/.test(message.text()) && tab.faults.push(message.text()));
    return tab;
  }

  /** Makes a character in the lobby, and puts the help away. */
  async play(server, name, query = '') {
    await this.page.goto(`${server.gameUrl.replace('ws', 'http')}/${query}`);
    await this.page.getByLabel('Name').fill(name);
    await this.press('Play');
    await this.press('Got it');
    this.id = await this.page.locator('.unit.self').getAttribute('data-actor');
    return this;
  }

  button(name, within = 'body') {
    return this.page.locator(within).getByRole('button', { name, exact: true }).first();
  }

  press(name, within) {
    return this.button(name, within).click();
  }

  key(key) {
    return this.page.keyboard.press(key);
  }

  /** Waits until the text of what `selector` finds fits. */
  shows(selector, expected) {
    return settles(async () => (await this.page.locator(selector).allTextContents()).join('\n'), expected);
  }

  /** Where the actor of that name or definition is drawn, in tiles. */
  placeOf(name) {
    return this.page.evaluate(async (name) => {
      const { actorsHere } = await import('/playground/model/game.js');
      const { drawnAt } = await import('/playground/stage/figures.js');
      const found = actorsHere().find(([, actor]) => !actor.dead && (actor.name === name || actor.def === name));
      return found && drawnAt(found[0]);
    }, name);
  }

  /** Where a point of the zone is on the page, once all that was asked is answered and the character and the camera have come to rest. */
  pixelOf(point) {
    return this.page.evaluate(async (point) => {
      const { me } = await import('/playground/model/game.js');
      const { request } = await import('/playground/model/link.js');
      const { toScreen } = await import('/playground/stage/camera.js');
      await request('ping');
      const { left, top } = globalThis.document.getElementById('map').getBoundingClientRect();
      for (let last; ;) {
        const [x, y] = toScreen(point);
        if (last === `${x},${y}` && !me().motion) return [left + x, top + y];
        last = `${x},${y}`;
        for (let frame = 0; frame < 4; frame++) await new Promise(globalThis.requestAnimationFrame);
      }
    }, point);
  }

  async clickGround(point, options) {
    await this.page.mouse.click(...(await this.pixelOf(point)), options);
  }

  async clickActor(name, options) {
    await settles(async () => Boolean(await this.placeOf(name)), true);
    const [x, y] = await this.placeOf(name);
    await this.clickGround([x, y - 0.3], options);
  }

  /** Where an enemy stands that a click would attack, once the page knows the fighter's options. */
  foeInReach() {
    return this.page.evaluate(async () => {
      const { actor } = await import('/playground/model/game.js');
      const { battleOptions } = await import('/playground/model/queries.js');
      const { attackFor, enemiesNear } = await import('/playground/control/orders.js');
      while (!battleOptions()) await new Promise(globalThis.requestAnimationFrame);
      return actor(enemiesNear().find(attackFor))?.pos;
    });
  }

  async endTurn() {
    const turn = () => this.page.locator('.order h3').textContent();
    const before = await turn();
    await this.key('Space');
    await settles(async () => (await turn()) !== before, true);
  }

  async say(text) {
    await this.key('Enter');
    await this.page.keyboard.insertText(text);
    await this.key('Enter');
  }

  /** Sends a request from the side panel. */
  async send(text) {
    await this.page.getByLabel('A request').fill(text);
    await this.press('Send');
  }
}

module.exports = { Tab, launch, settles };
