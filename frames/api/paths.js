// The few lodash operations that the API itself needs, so that lodash loads only if a card uses it.

/** @typedef {import("./host.js").Dict} Dict */

/**
 * @param {string | number | (string | number)[]} path
 * @returns {string[]}
 */
function toKeys(path) {
  if (Array.isArray(path)) return path.map(String);
  const steps = String(path).matchAll(/\[\s*(["'])(.*?)\1\s*\]|\[([^\]]*)\]|([^.[\]]+)/g);
  return [...steps].map((step) => step[2] ?? step[3] ?? step[4]);
}

/**
 * @param {any} root
 * @param {string | string[]} path
 * @returns {any}
 */
export function get(root, path) {
  return toKeys(path).reduce((value, key) => value?.[key], root);
}

/**
 * @param {Dict} root
 * @param {string | string[]} path
 * @param {any} value
 */
export function set(root, path, value) {
  const keys = toKeys(path);
  const parent = keys.slice(0, -1).reduce((holder, key, at) => {
    if (Object(holder[key]) !== holder[key]) holder[key] = /^\d+$/.test(keys[at + 1]) ? [] : {};
    return holder[key];
  }, root);
  parent[keys[keys.length - 1]] = value;
}

/**
 * @param {Dict} root
 * @param {string} path
 * @returns {boolean} Whether there was something to remove.
 */
export function unset(root, path) {
  const keys = toKeys(path);
  const parent = get(root, keys.slice(0, -1));
  const last = keys[keys.length - 1];
  return Object(parent) === parent && last in parent && delete parent[last];
}

/**
 * @template T
 * @param {T} value
 * @returns {T} What would survive being stored.
 */
export function copy(value) {
  return value === undefined ? value : JSON.parse(JSON.stringify(value));
}

/**
 * @param {any} value
 * @returns {value is Dict}
 */
export function isDict(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/**
 * Objects merge deeply, and anything else is replaced.
 * @param {any} base
 * @param {any} over
 * @returns {any}
 */
export function merged(base, over) {
  if (!isDict(base) || !isDict(over)) return over === undefined ? base : over;
  return { ...base, ...Object.fromEntries(Object.keys(over).map((key) => [key, merged(base[key], over[key])])) };
}
