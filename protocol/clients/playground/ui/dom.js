// Panels describe what they show, and `render` brings the page into line. Text only ever becomes a text node, so no
// name or message can be taken for markup. Elements are kept, and with them the focus, a hover and what was typed.

/** @typedef {{tag: string, props: Record<string, any>, children: Content}} Description */
/** @typedef {unknown} Content A description, text, a number, or a list of these. False, null and undefined are nothing. */

const SVG_TAGS = ['svg', 'path'];

/** What each node was last made from. @type {WeakMap<Node, {key: string, props: Record<string, any>}>} */
const made = new WeakMap();
/** @type {WeakSet<object>} */
const described = new WeakSet();

/**
 * @param {string} tag With any classes, as in `div.row.wide`.
 * @param {Record<string, any>} props Attributes; `on…` handlers; `style`; `class`; a `key` in a list; a `tip` function.
 * @param {...Content} children
 * @returns {Description}
 */
export function h(tag, props = {}, ...children) {
  const [name, ...classes] = tag.split('.');
  const description = { tag: name, props: { ...props, class: [...classes, props.class].filter(Boolean).join(' ') || undefined }, children };
  described.add(description);
  return description;
}

/** @param {Node} node */
export const propsOf = (node) => made.get(node)?.props ?? {};

/** @param {HTMLElement} element @param {Record<string, any>} before @param {Record<string, any>} after */
function update(element, before, after) {
  for (const name of Object.keys({ ...before, ...after })) {
    const value = after[name];
    if (value === before[name] || name === 'key' || name === 'tip') continue;
    if (name.startsWith('on')) {
      Object.assign(element, { [name]: value ?? null });
    } else if (name === 'style') {
      for (const property of Object.keys({ ...before.style, ...value })) {
        if (value?.[property] !== before.style?.[property]) element.style.setProperty(property, value?.[property] ?? null);
      }
    } else if (value === undefined || value === false) {
      element.removeAttribute(name);
    } else {
      element.setAttribute(name, value === true ? '' : value);
    }
  }
}

/** @param {string | undefined} tag */
function create(tag) {
  if (!tag) return document.createTextNode('');
  return SVG_TAGS.includes(tag) ? document.createElementNS('http://www.w3.org/2000/svg', tag) : document.createElement(tag);
}

/** Nested lists keep their own numbering, so that one growing does not disturb what follows. @param {Content} content @returns {[string, any][]} */
function flatten(content, path = '') {
  if (Array.isArray(content)) return content.flatMap((each, index) => flatten(each, `${path}/${each?.props?.key ?? index}`));
  return content === false || content === null || content === undefined || content === '' ? [] : [[path, content]];
}

/** @param {Element} parent @param {Content} content */
export function render(parent, content) {
  const wanted = flatten([content]).map(([path, each]) => ({ each, tag: described.has(each) ? each.tag : undefined, key: `${path}:${each.tag}` }));
  const keys = new Set(wanted.map(({ key }) => key));
  /** @type {Map<string, ChildNode>} */
  const kept = new Map();
  for (const node of [...parent.childNodes]) {
    const key = made.get(node)?.key ?? '';
    if (keys.has(key) && !kept.has(key)) kept.set(key, node);
    else node.remove();
  }
  let next = parent.firstChild;
  for (const { each, tag, key } of wanted) {
    const node = kept.get(key) ?? create(tag);
    kept.delete(key);
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
    if (tag) {
      update(/** @type {HTMLElement} */ (node), propsOf(node), each.props);
      render(/** @type {Element} */ (node), each.children);
    } else if (node.nodeValue !== String(each)) {
      node.nodeValue = String(each);
    }
    made.set(node, { key, props: tag ? each.props : {} });
  }
}
