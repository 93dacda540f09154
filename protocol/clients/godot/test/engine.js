// Runs a scene in Godot 4: the program that GODOT names, or the web build that install-engine.sh leaves, or a `godot` on PATH.
'use strict';
const { spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const os = require('node:os');
const path = require('node:path');
const readline = require('node:readline');
const { pack, projectFiles } = require('./project');

const WEB_BUILD = process.env.GODOT_WEB ?? path.join(__dirname, '../../../../build-godot');
const NATIVE = process.env.GODOT ?? 'godot';
const CHROMIUM = '/usr/bin/chromium';

const hasNative = () => /^4\./m.test(spawnSync(NATIVE, ['--headless', '--version'], { encoding: 'utf8' }).stdout ?? '');

function hasWeb() {
  try {
    require.resolve('playwright-core');
  } catch {
    return false;
  }
  return !process.env.GODOT && [CHROMIUM, path.join(WEB_BUILD, 'index.wasm')].every((file) => fs.existsSync(file));
}

function runNative(files, args, print) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'questd-godot-'));
  for (const [name, text] of files) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text);
  }
  const env = { ...process.env, XDG_DATA_HOME: path.join(folder, '.data') };
  const child = spawn(NATIVE, ['--path', folder, ...args], { env, stdio: ['ignore', 'pipe', 'pipe'] });
  for (const stream of [child.stdout, child.stderr]) readline.createInterface(stream).on('line', print);
  const ended = once(child, 'close');
  return {
    async stop() {
      child.kill();
      await ended;
      fs.rmSync(folder, { recursive: true });
    },
  };
}

async function runWeb(files, args, print) {
  const config = { executable: 'index', args, canvasResizePolicy: 2, persistentPaths: [] };
  const page = `<link rel="icon" href="data:,"><body style="margin:0"><canvas id="canvas"></canvas><script src="index.js"></script>
    <script>new Engine(${JSON.stringify(config)}).startGame()</script>`;
  const served = new Map([['/', ['text/html', page]], ['/index.pck', ['application/octet-stream', pack(files)]]]);
  for (const name of fs.readdirSync(WEB_BUILD)) {
    served.set(`/${name}`, [name.endsWith('.wasm') ? 'application/wasm' : 'text/javascript', fs.readFileSync(path.join(WEB_BUILD, name))]);
  }
  const server = http.createServer((request, response) => {
    const [type, body] = served.get(request.url) ?? ['text/plain', ''];
    response.writeHead(body ? 200 : 404, { 'content-type': type }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const browser = await require('playwright-core').chromium.launch({
    executablePath: CHROMIUM,
    // The engine comes from a third party, so it is given no host names to reach.
    args: ['--enable-unsafe-swiftshader', '--disable-background-networking', '--disable-component-update',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
  const tab = await browser.newPage({ viewport: { width: 960, height: 600 } });
  tab.on('console', (message) => print(message.text())).on('pageerror', (error) => print(`ERROR: ${error.message}`));
  await tab.goto(`http://127.0.0.1:${server.address().port}/`);
  return {
    tab,
    async stop() {
      await browser.close();
      server.close();
    },
  };
}

/** Resolves to `{stop}`, and on the web `tab` too. `print` takes each line that the engine prints. */
async function runScene(scene, userArgs, print, { headless = true } = {}) {
  // With --headless, the web build logs an error of its own at the first frame.
  const [run, unseen] = hasWeb() ? [runWeb, ['--disable-render-loop']] : [runNative, ['--headless']];
  const args = [...(headless ? unseen : []), '--audio-driver', 'Dummy', '--', ...userArgs];
  return run(projectFiles(scene), args, print);
}

module.exports = { hasEngine: () => hasWeb() || hasNative(), hasWeb, runScene };
