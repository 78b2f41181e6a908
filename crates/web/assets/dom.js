// What every page's script needs: elements, numbers and the API.

/** The server gives an autopsy a minute, after up to a minute's wait for its turn. */
const PATIENCE_MS = 130_000;

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function typed(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no #${id}`);
  return found;
}

/** @param {string} id */
export function part(id) {
  return typed(id, HTMLElement);
}

/**
 * A new element. A string among the children stays text.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/**
 * @param {string} className
 * @param {string} words
 * @param {() => void} action
 */
export function button(className, words, action) {
  const made = make("button", className, words);
  made.type = "button";
  made.addEventListener("click", action);
  return made;
}

/**
 * Makes a menu of actions from a list whose first option is its title.
 * @param {HTMLSelectElement} list
 * @param {(value: string, text: string) => void} act
 */
export function connectMenu(list, act) {
  list.addEventListener("change", () => {
    const { value, text } = list.selectedOptions[0];
    list.selectedIndex = 0;
    if (value) act(value, text);
  });
  // In a closed list each of these keys would choose an option, and so act.
  list.addEventListener("keydown", (event) => {
    if (!/^(Arrow.+|Page.+|Home|End|\w)$/.test(event.key) || event.ctrlKey || event.metaKey || event.altKey || !list.showPicker) return;
    event.preventDefault();
    list.showPicker();
  });
}

/**
 * Leaves unchanged text alone, so that a screen reader does not repeat it.
 * @param {string} id
 * @param {string} words
 */
export function say(id, words) {
  if (part(id).textContent !== words) part(id).textContent = words;
}

/**
 * Fills a notice, or hides it if there is nothing to say.
 * @param {string} id
 * @param {"" | "error" | "warning"} kind
 * @param {(Node | string)[]} content
 */
export function notify(id, kind, ...content) {
  Object.assign(part(id), { className: `notice ${kind}`, hidden: content.length === 0 });
  part(id).replaceChildren(...content);
}

/**
 * Scrolls a box, and not the page, so that one of its rows can be seen.
 * @param {HTMLElement} box Its position is relative.
 * @param {HTMLElement} row
 */
export function reveal(box, row) {
  const top = row.offsetTop - box.scrollTop;
  if (top < 0 || top + row.offsetHeight > box.clientHeight) box.scrollTop = row.offsetTop - box.clientHeight / 2;
}

/**
 * Such as "1 process" and "8,000 processes".
 * @param {number} number
 * @param {string} noun
 * @param {string} plural
 */
export function count(number, noun, plural = `${noun}s`) {
  return `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;
}

/** @param {unknown} error */
export function sentence(error) {
  const message = error instanceof Error ? error.message : String(error);
  return `${message.charAt(0).toUpperCase()}${message.slice(1)}.`;
}

/** The server has read the request and will not meet it, so there is no use in asking again. */
export class Refusal extends Error {
  /** The API's word for the cause. */
  code = "";
}

/**
 * Calls the API, and throws an error in words for the reader.
 * @param {string} path
 * @param {{ body?: string | Blob, signal?: AbortSignal, base?: string, keepalive?: boolean }} options
 */
export async function ask(path, { body, signal, base = "/api/v1", keepalive } = {}) {
  const timeout = AbortSignal.timeout(PATIENCE_MS);
  const init = { method: body === undefined ? "GET" : "POST", body, keepalive, signal: AbortSignal.any([timeout, signal ?? timeout]) };
  let reply, answer;
  try {
    reply = await fetch(`${base}${path}`, init);
    answer = await reply.json();
  } catch (cause) {
    throw new Error("the server does not answer", { cause });
  }
  if (reply.ok) return answer;
  throw Object.assign(new (reply.status < 500 && reply.status !== 429 ? Refusal : Error)(answer.message), { code: answer.code });
}

/**
 * Asks for a part of the page, which the server words and escapes.
 * @param {string} path
 * @param {unknown} request
 * @param {AbortSignal} signal
 * @returns {Promise<string>}
 */
export async function askSection(path, request, signal) {
  return (await ask(path, { body: JSON.stringify(request), signal, base: "/api/sections" })).html;
}

/** A kind of request of which only the last matters. */
export class Latest {
  #controller = new AbortController();

  /** Ends the request before, and returns the signal for a new one. */
  begin() {
    this.#controller.abort();
    this.#controller = new AbortController();
    return this.#controller.signal;
  }
}
