// Keeps a page current, and says so when it cannot.

import { patch } from "./patch.js";

const POLL_MS = 4000;
/** For a page that has a `data-hurry`, since its reader waits for a result. */
const HURRY_MS = 1000;
const PATIENCE_MS = 10_000;

const sign = Object.assign(document.createElement("p"), { id: "stale", className: "notice warning", role: "status", hidden: true });
let knownTag = "";
let trueAt = new Date();
let hasTyped = false;
let isLive = true;
/** The timer of the next look, or 0 during one. */
let timer = 0;

/** @returns {Promise<string>} Why the page is not current, or nothing. */
async function refresh() {
  const reply = await fetch(location.href, { signal: AbortSignal.timeout(PATIENCE_MS) });
  if (reply.redirected) {
    if (!hasTyped) location.reload();
    return "Your session has ended. Send your form, and you will be asked to sign in.";
  }
  // A page for one reader has no tag.
  const tag = reply.headers.get("etag") ?? "";
  if (reply.ok && tag && tag === knownTag) return "";
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  if (!reply.ok) return page.getElementById("cause")?.textContent ?? "The server does not answer.";
  const [main, fresh] = [document, page].map((it) => it.querySelector("main"));
  if (!main || !fresh) return "The server does not answer.";
  knownTag = tag;
  isLive = page.querySelector("script[src$='/live.js']") !== null;
  document.title = page.title;
  const link = document.activeElement?.closest("main a")?.getAttribute("href");
  patch(main, fresh);
  // A warrior's link keeps the focus when its row moves.
  if (link && document.activeElement?.getAttribute("href") !== link) {
    [...main.querySelectorAll("a")].find((it) => it.getAttribute("href") === link)?.focus({ preventScroll: true });
  }
  countDown();
  return "";
}

function countDown() {
  for (const time of document.querySelectorAll("time[data-countdown]")) {
    const seconds = Math.round((Date.parse(time.getAttribute("datetime") ?? "") - Date.now()) / 1000);
    const minutes = Math.ceil(seconds / 60);
    if (seconds <= 0) time.textContent = "any moment now";
    else if (seconds < 90) time.textContent = `in ${seconds} s`;
    else if (minutes < 60) time.textContent = `in ${minutes} min`;
    else if (minutes < 48 * 60) time.textContent = `in ${Math.floor(minutes / 60)} h ${minutes % 60} min`;
    else time.textContent = `in ${Math.floor(minutes / (24 * 60))} days`;
  }
}

function pollLater() {
  if (isLive) timer = setTimeout(poll, document.querySelector("[data-hurry]") ? HURRY_MS : POLL_MS);
}

async function poll() {
  clearTimeout(timer);
  timer = 0;
  if (!document.hidden) {
    const trouble = await refresh().catch(() => "The server does not answer.");
    if (!trouble) trueAt = new Date();
    const words = trouble && `This page shows the hill as it was at ${trueAt.toLocaleTimeString()}. ${trouble}`;
    if (sign.textContent !== words) sign.textContent = words;
    sign.hidden = !trouble;
  }
  pollLater();
}

document.querySelector("main")?.before(sign);
addEventListener("input", () => (hasTyped = true));
// A tab that comes back into view, or by Back, has not looked for a while.
document.addEventListener("visibilitychange", () => timer && poll());
countDown();
setInterval(countDown, 1000);
pollLater();
