// Makes a part of the page like a fresh copy of it. What is the same stays in place, and with it
// the reader's selection, the keyboard's focus and whatever was typed into a form.

/**
 * @param {Node} old
 * @param {Node} fresh
 */
export function patch(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (!(old instanceof Element && fresh instanceof Element)) {
    old.nodeValue = fresh.nodeValue;
  } else if (!old.hasAttribute("data-keep")) {
    patchAttributes(old, fresh);
    patchChildren(old, fresh);
  }
}

/**
 * @param {Element} old
 * @param {Element} fresh
 */
function patchAttributes(old, fresh) {
  const isField = old.matches("input:not([type=hidden])");
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    const isTheReaders = name === "open" || (name === "value" && isField);
    if (isTheReaders || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
}

/**
 * @param {Element} old
 * @param {Element} fresh
 */
function patchChildren(old, fresh) {
  /** For each kind, how many more the old children that are left have than the fresh ones. */
  const surplus = new Map();
  const count = (/** @type {Node} */ node, /** @type {number} */ step) => surplus.set(kind(node), (surplus.get(kind(node)) ?? 0) + step);
  for (const node of old.childNodes) count(node, 1);
  for (const node of fresh.childNodes) count(node, -1);
  const left = [...old.childNodes].reverse();
  for (const node of [...fresh.childNodes]) {
    let next = left.at(-1);
    while (next && kind(next) !== kind(node) && surplus.get(kind(next)) > 0) {
      count(next, -1);
      left.pop()?.remove();
      next = left.at(-1);
    }
    if (next && kind(next) === kind(node)) {
      left.pop();
      patch(next, node);
    } else {
      count(node, 1);
      old.insertBefore(node, next ?? null);
    }
  }
  for (const node of left) node.remove();
}

/**
 * Only nodes of one kind are made from each other. So a button never becomes another under a finger.
 * @param {Node} node
 */
function kind(node) {
  if (!(node instanceof Element)) return node.nodeName;
  const marks = node.matches("button") ? ["formaction", "value"] : ["id", "class", "name"];
  return [node.nodeName, ...marks.map((name) => node.getAttribute(name))].join(" ");
}
