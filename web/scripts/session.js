// What a tab remembers over a reload. Its storage may be forbidden or full, and then it remembers nothing.

/**
 * @param {string} name
 * @returns {any} null if there is none
 */
export function recalled(name) {
  try {
    return JSON.parse(sessionStorage.getItem(`tinylm ${name}`) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {unknown} value
 */
export function remember(name, value) {
  try {
    sessionStorage.removeItem(`tinylm ${name}`); // or a full storage would keep an older value
    sessionStorage.setItem(`tinylm ${name}`, JSON.stringify(value));
  } catch {
    // The address still holds the state.
  }
}

/**
 * A phone may end a hidden page with no further event.
 * @param {() => void} listener
 */
export function whenLeaving(listener) {
  addEventListener("pagehide", listener);
  document.addEventListener("visibilitychange", () => document.hidden && listener());
}
