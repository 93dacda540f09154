// Starts the page, and draws it. The connection does not depend on this loop, which stops in a background tab.
import { watchKeyboard } from './control/keyboard.js';
import { runErrand } from './control/orders.js';
import { watchPointer } from './control/pointer.js';
import { start } from './control/session.js';
import { entries, game, me } from './model/game.js';
import { battlePanel } from './panels/battle.js';
import { chatPanel } from './panels/chat.js';
import { counterPanel } from './panels/counter.js';
import { framesPanel } from './panels/frames.js';
import { hotbarPanel } from './panels/hotbar.js';
import { lobbyPanel, outagePanel } from './panels/lobby.js';
import { menuPanel } from './panels/menu.js';
import { noticesPanel } from './panels/notices.js';
import { trackerPanel } from './panels/quests.js';
import { windowPanel } from './panels/windows.js';
import { wirePanel } from './panels/wire.js';
import { canvas, drawStage } from './stage/stage.js';
import { render } from './ui/dom.js';
import { drawTip } from './ui/tooltip.js';

/** Each is drawn into the element of that id. */
const ALWAYS = { menu: menuPanel, lobby: lobbyPanel, outage: outagePanel, wire: wirePanel };
const IN_WORLD = { tracker: trackerPanel, chat: chatPanel, window: windowPanel, notices: noticesPanel };
/** These change with time alone. */
const TIMED = { frames: framesPanel, hotbar: hotbarPanel, battle: battlePanel, counter: counterPanel };
const TIMED_MS = 33;
const SETTLE_MS = 1500;
const STILL_MS = 100;

/** @param {Record<string, () => import('./ui/dom.js').Content>} panels @param {boolean} areShown */
function drawPanels(panels, areShown) {
  for (const [id, panel] of Object.entries(panels)) render(/** @type {Element} */ (document.getElementById(id)), areShown && panel());
}

let lastFrame = 0;
let lastTimed = 0;
let lastStir = 0;

/** A still scene is drawn less often, and the lobby's only when it changes. @param {number} time */
function isDue(time) {
  const isMoving = entries(game.state.projectiles).length || entries(game.state.actors).some(([, who]) => who.motion);
  if (game.dirty || isMoving) lastStir = time;
  return game.dirty || (Boolean(game.self) && (time - lastStir < SETTLE_MS || time - lastFrame >= STILL_MS));
}

/** @param {number} time */
function drawFrame(time) {
  requestAnimationFrame(drawFrame);
  if (!isDue(time)) return;
  const isInWorld = Boolean(me().pos);
  const { dirty } = game;
  game.dirty = false;
  runErrand();
  drawStage(time - lastFrame);
  lastFrame = time;
  if (dirty) {
    document.body.classList.toggle('outside', !isInWorld);
    drawPanels(ALWAYS, true);
    drawPanels(IN_WORLD, isInWorld);
  }
  if (dirty || time - lastTimed >= TIMED_MS) {
    lastTimed = time;
    drawPanels(TIMED, isInWorld);
    drawTip();
  }
}

for (const input of ['pointermove', 'wheel']) addEventListener(input, () => (lastStir = performance.now()));
watchKeyboard();
watchPointer(canvas);
requestAnimationFrame(drawFrame);
start();
