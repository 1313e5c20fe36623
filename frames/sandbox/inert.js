// A page that accepts everything and shows nothing, so that scripts written for a browser run to their end.

/** Loops that walk the DOM or count its nodes have to stop. */
const EMPTY =
  /^(parent(Node|Element)|(first|last)(Element)?Child|(next|previous)(Element)?Sibling|offsetParent|then|toJSON|__v_\w+)$/;

/** @type {any} */
export const inert = new Proxy(function () {}, {
  get(_, name) {
    if (name === Symbol.toPrimitive) return () => "";
    if (name === Symbol.iterator) return function* () {};
    if (name === "length") return 0;
    return typeof name === "symbol" || EMPTY.test(name) ? undefined : inert;
  },
  set: () => true,
  apply: () => inert,
  construct: () => inert,
});

const PAGE_GLOBALS = `document navigator location history screen Vue VueRouter showdown MutationObserver ResizeObserver
  IntersectionObserver Node Element HTMLElement Event CustomEvent DOMParser Image Audio Blob URL URLSearchParams AbortController CSS
  addEventListener removeEventListener dispatchEvent getComputedStyle matchMedia requestAnimationFrame cancelAnimationFrame
  setInterval clearInterval alert postMessage retrieveDisplayedMessage refreshOneMessage formatAsDisplayedMessage`;

/** @returns {Record<string, unknown>} Storage that lasts for one pass. */
function storage() {
  const items = new Map();
  return {
    getItem: (/** @type {string} */ key) => items.get(key) ?? null,
    setItem: (/** @type {string} */ key, /** @type {unknown} */ value) => void items.set(key, String(value)),
    removeItem: (/** @type {string} */ key) => void items.delete(key),
    clear: () => items.clear(),
  };
}

/**
 * @param {(work: Function, delay: number) => number} later Queues work for when the current script is idle.
 * @returns {Record<string, unknown>}
 */
export function inertPage(later) {
  const ready = (/** @type {Function} */ work) => {
    later(work, 0);
    return inert;
  };
  const selection = new Proxy(inert, { get: (_, name) => (name === "ready" ? ready : inert[name]) });
  const jQuery = new Proxy(inert, {
    apply: (_, __, [subject]) => (typeof subject === "function" && subject !== inert ? ready(subject) : selection),
  });
  const localforage = {
    getItem: async () => null,
    setItem: async () => null,
    removeItem: async () => {},
    createInstance: () => localforage,
  };
  return {
    ...Object.fromEntries(PAGE_GLOBALS.split(/\s+/).map((name) => [name, inert])),
    window: globalThis,
    self: globalThis,
    parent: globalThis,
    top: globalThis,
    $: jQuery,
    jQuery,
    setTimeout: later,
    localStorage: storage(),
    sessionStorage: storage(),
    localforage,
    extension_settings: {},
    fetch: () => Promise.reject(new Error("fetch is not available to scripts")),
  };
}
