// The browser's storage, which may be full or turned off.

/**
 * Stores a value, and tells whether the browser let it.
 * @param {"localStorage" | "sessionStorage"} storage
 * @param {string} key
 * @param {unknown} value
 */
export function remember(storage, key, value) {
  return attempt(() => window[storage].setItem(key, JSON.stringify(value))) !== null;
}

/**
 * @param {"localStorage" | "sessionStorage"} storage
 * @param {string} key
 */
export function recall(storage, key) {
  return attempt(() => JSON.parse(window[storage].getItem(key) ?? "null"));
}

/**
 * Gives null if the storage refuses.
 * @template T
 * @param {() => T} action
 */
export function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}
