// What any part may ask of the page as a whole. main.js listens.

const TOAST_MS = 6000;

/** Draws it again from what is known. */
export const redraw = () => dispatchEvent(new Event('redraw'));

/** Asks the server again, since something has been changed. */
export const refresh = () => dispatchEvent(new Event('refresh'));

let toastTimer = 0;

/** @param {string} text */
export function toast(text, isBad = false) {
  const element = /** @type {HTMLElement} */ (document.getElementById('toast'));
  Object.assign(element, { textContent: text, className: isBad ? 'bad' : '' });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element.textContent = ''), TOAST_MS);
}

/** For an action that needs no question. @param {() => Promise<string>} work Resolves to what to tell. */
export async function attempt(work) {
  try {
    toast(await work());
  } catch (error) {
    toast(/** @type {Error} */ (error).message, true);
  }
  refresh();
}

/** @param {string} name @param {unknown} value */
export function download(name, value) {
  const href = URL.createObjectURL(new Blob([JSON.stringify(value)], { type: 'application/json' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Adds the next page to `list.entries`. The cursor is taken away meanwhile, so that no page is added twice.
 * @param {Record<string, any>} list @param {string} cursor @param {(from: number) => Promise<Record<string, any>>} read
 */
export async function loadMore(list, cursor, read) {
  const from = list[cursor];
  list[cursor] = undefined;
  redraw();
  try {
    const page = await read(from);
    Object.assign(list, page, { entries: [...list.entries, ...page.entries] });
  } catch (error) {
    list[cursor] = from;
    toast(/** @type {Error} */ (error).message, true);
  }
  redraw();
}
