// What the reader has chosen, kept by their browser.
//
// An embed has no origin and so no storage, and a browser may refuse it to any page. A choice then lasts as long as the page.

/** @param {string} key */
export function readPreference(key) {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

/** @type {(key: string, value: string) => void} */
export function keepPreference(key, value) {
  try {
    localStorage.setItem(key, value);
  } catch {
    // The page goes on without it.
  }
}
