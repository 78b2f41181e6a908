// Keeps a page current: fetches it again, and swaps in the parts marked `data-live` that changed.

const POLL_MS = 4000;
/** For a page that has a `data-hurry`, since its reader waits for a result. */
const HURRY_MS = 1000;

/** What the server last sent for each part, since the page's own copy gets countdowns. */
const known = new Map([...parts(document)].map((part) => [part.id, part.innerHTML]));
let knownTag = "";

/** @param {Document} page */
function parts(page) {
  return page.querySelectorAll("[data-live]");
}

async function refresh() {
  const reply = await fetch(location.href);
  // The reader's session has ended.
  if (reply.redirected) return location.reload();
  // A page for one reader has no tag.
  const tag = reply.headers.get("etag") ?? "";
  if (!reply.ok || (tag && tag === knownTag)) return;
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  // A reader who is selecting text keeps it until the next look.
  if (getSelection()?.isCollapsed === false) return;
  knownTag = tag;
  for (const [id, before] of known) {
    const fresh = page.getElementById(id);
    if (fresh?.innerHTML === before) continue;
    known.set(id, fresh?.innerHTML ?? "");
    swap(document.getElementById(id), fresh);
  }
  countDown();
}

/**
 * Keeps the keyboard's focus on the link that had it.
 * @param {HTMLElement | null} part
 * @param {HTMLElement | null} fresh
 */
function swap(part, fresh) {
  if (!part) return;
  const focused = part.contains(document.activeElement) && document.activeElement?.getAttribute("href");
  part.replaceChildren(...(fresh?.childNodes ?? []));
  const links = focused ? [...part.querySelectorAll("a")] : [];
  links.find((link) => link.getAttribute("href") === focused)?.focus({ preventScroll: true });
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
  setTimeout(poll, document.querySelector("[data-hurry]") ? HURRY_MS : POLL_MS);
}

async function poll() {
  // A server that is away now may be back for the next look.
  if (!document.hidden) await refresh().catch(() => {});
  pollLater();
}

countDown();
setInterval(countDown, 1000);
pollLater();
