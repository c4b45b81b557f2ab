// Everything that the server sends reaches the page as text, never as markup.
// Updates change nodes in place, so that focus, selected text and a click under way survive them.

export const byId = id => document.getElementById(id);

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export const pill = (word, colour) => element("span", `pill ${colour}`, word);

/** Marks a node as the same thing from one update to the next, wherever it then stands. */
export function keyed(key, node) {
  node.dataset.key = key;
  return node;
}

/** Sets an element's text, and hides it if there is none. */
export function show(id, text, className) {
  const target = byId(id);
  target.hidden = !text;
  target.className = className ?? target.className;
  patchChildren(target, [new Text(text ?? "")]);
}

export function patchChildren(parent, children) {
  const keyOf = (node, i) => `${node.nodeName} ${node.dataset?.key ?? i}`;
  const old = new Map([...parent.childNodes].map((node, i) => [keyOf(node, i), node]));
  const wanted = new Set(children.map(keyOf));
  old.forEach((node, key) => wanted.has(key) || node.remove());
  // Moving a node would drop its focus and selection.
  const mayReorder = !isInUse(parent);
  let previous = null;
  children.forEach((child, i) => {
    const kept = old.get(keyOf(child, i));
    const place = previous ? previous.nextSibling : parent.firstChild;
    if (kept) patch(kept, child);
    previous = kept ?? child;
    if (previous !== place && (!kept || mayReorder)) parent.insertBefore(previous, place);
  });
}

function isInUse(node) {
  const {anchorNode, focusNode} = getSelection();
  return node.contains(document.activeElement)
    || (node.contains(anchorNode) || node.contains(focusNode)) && !getSelection().isCollapsed;
}

function patch(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old instanceof Text) return replaceText(old, fresh.data);
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const {name, value} of fresh.attributes) old.setAttribute(name, value);
  patchChildren(old, [...fresh.childNodes]);
}

function replaceText(node, text) {
  const selection = getSelection();
  const ends = [[selection.anchorNode, selection.anchorOffset], [selection.focusNode, selection.focusOffset]];
  const moved = offset => offset === node.length ? text.length : Math.min(offset, text.length);
  const restored = ends.flatMap(([end, offset]) => [end, end === node ? moved(offset) : offset]);
  node.data = text;
  if (restored.includes(node)) selection.setBaseAndExtent(...restored);
}
