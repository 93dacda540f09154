// Shows the `tip` of whatever is under the mouse, or has the keyboard's focus.
import { propsOf, render } from './dom.js';

const GAP = 10;

const tip = /** @type {HTMLElement} */ (document.getElementById('tip'));
/** @type {Element | null} */
let over = null;

addEventListener('pointerover', ({ target }) => (over = /** @type {Element} */ (target)));
addEventListener('focusin', ({ target }) => {
  if (target instanceof Element && target.matches(':focus-visible')) over = target;
});
document.documentElement.addEventListener('pointerleave', () => (over = null));

export function drawTip() {
  let holder = over?.isConnected ? over : null;
  while (holder && !propsOf(holder).tip) holder = holder.parentElement;
  const content = holder && propsOf(holder).tip();
  tip.hidden = !content;
  if (!holder || !content) return;
  render(tip, content);
  const anchor = holder.getBoundingClientRect();
  const window = holder.closest('.window')?.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = tip;
  // Beside a window, so that the numbers which it previews stay in sight.
  const [left, top] = window
    ? [window.left > width + GAP ? window.left - width - GAP : window.right + GAP, anchor.top]
    : [anchor.left + (anchor.width - width) / 2, anchor.top > height + GAP ? anchor.top - height - GAP : anchor.bottom + GAP];
  tip.style.left = `${Math.max(GAP, Math.min(left, innerWidth - width - GAP))}px`;
  tip.style.top = `${Math.max(GAP, Math.min(top, innerHeight - height - GAP))}px`;
}
