// For a page that was made for an account, in a browser that other authors may use too.

import { Refusal, ask } from "./dom.js";

/** What the page knows its account by, if it has one. */
export const account = document.querySelector("[data-account]")?.getAttribute("data-account");

/**
 * A key of the browser's storage that only this account's pages read.
 * @param {string} key
 */
export function ownKey(key) {
  return account ? `${key} ${account}` : key;
}

// Back may bring the page from memory after its author has signed out.
addEventListener("pageshow", async ({ persisted }) => {
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  if (!account || !(persisted || arrival?.type === "back_forward")) return;
  const refusal = await ask(`/session?account=${account}`, { base: "/api/account" }).catch((error) => error);
  if (refusal instanceof Refusal) location.replace(`/account/sign-in?next=${location.pathname}`);
});
