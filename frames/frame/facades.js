// What a frame with no origin lacks, and what must not reach the real page.

import { copy } from "../api/paths.js";

const MAX_STORAGE_LENGTH = 1 << 20;

/** @returns {Storage} It lasts as long as the frame. */
function memoryStorage() {
  /** @type {Map<string, string>} */
  const items = new Map();
  /** @type {Storage} */
  const storage = {
    getItem: (key) => items.get(String(key)) ?? null,
    removeItem: (key) => void items.delete(String(key)),
    clear: () => items.clear(),
    key: (index) => [...items.keys()][index] ?? null,
    get length() {
      return items.size;
    },
    setItem(key, value) {
      const others = [...items].filter(([own]) => own !== String(key)).flat();
      if ([...others, key, value].join("").length > MAX_STORAGE_LENGTH)
        throw new DOMException("the storage is full", "QuotaExceededError");
      items.set(String(key), String(value));
    },
  };
  return new Proxy(storage, {
    get: (_, name) => Reflect.get(storage, name) ?? items.get(String(name)),
    set: (_, name, value) => {
      storage.setItem(String(name), value);
      return true;
    },
  });
}

/**
 * @param {import("./host.js").FrameHost} host
 * @param {Record<string, unknown>} stored
 * @param {string} prefix
 * @returns {object}
 */
function forage(host, stored, prefix) {
  const keys = async () =>
    Object.keys(stored)
      .filter((key) => key.startsWith(prefix))
      .map((key) => key.slice(prefix.length));
  /** @type {(key: string, value: unknown) => Promise<unknown>} */
  async function setItem(key, value) {
    const name = prefix + key;
    await host.request("store", { before: { [name]: stored[name] }, after: { [name]: value } });
    if (value === undefined) delete stored[name];
    else stored[name] = copy(value);
    return value;
  }
  return {
    keys,
    setItem,
    config() {},
    ready: async () => {},
    length: async () => (await keys()).length,
    getItem: async (/** @type {string} */ key) => copy(stored[prefix + key]) ?? null,
    removeItem: (/** @type {string} */ key) => setItem(key, undefined),
    clear: async () => Promise.all((await keys()).map((key) => setItem(key, undefined))),
    createInstance: ({ name = "", storeName = "" }) => forage(host, stored, JSON.stringify([name, storeName])),
  };
}

/**
 * Gives the frame storage, cookies and `open`.
 * @param {import("./host.js").FrameHost} host
 * @param {import("./protocol.d.ts").StartDetails} details
 */
export function installFacades(host, { storage, settings }) {
  for (const name of ["localStorage", "sessionStorage"])
    Object.defineProperty(window, name, { value: memoryStorage() });
  Object.defineProperty(document, "cookie", { get: () => "", set() {} });
  window.open = (url) => {
    host.request("openWindow", { url: String(url) }).catch(host.report);
    return null;
  };
  if (storage) Object.assign(window, { localforage: forage(host, storage, "[]"), extension_settings: settings });
}

/** The parts of SillyTavern's page that cards use to send a message. */
export function addInputFacade(/** @type {import("./host.js").FrameHost} */ host) {
  const box = document.createElement("textarea");
  const button = document.createElement("button");
  let value = "";
  const set = (/** @type {unknown} */ text) => {
    value = String(text);
    host.request("setInput", { text: value }).catch(host.report);
  };
  Object.defineProperty(Object.assign(box, { id: "send_textarea", hidden: true }), "value", { get: () => value, set });
  Object.assign(button, { id: "send_but", hidden: true, onclick: () => host.request("send", {}).catch(host.report) });
  for (const element of [box, button]) element.style.setProperty("display", "none", "important");
  document.documentElement.append(box, button);
}
