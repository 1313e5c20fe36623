// The sandbox's entry point: it takes the proxy's calls and hands them to templates or scripts.

import { Link } from "./link.js";
import { pinClockAndChance } from "./replayable.js";
import { createScripts } from "./scripts.js";
import { createRenderer } from "./templates.js";

/**
 * @typedef {object} Native
 * @property {(json: string) => string} ask
 * @property {(code: string) => any} evaluate
 * @property {(name: string) => void} library
 */

/**
 * Loads a library the first time its global is touched.
 * @param {string} global
 * @param {() => void} load
 */
function defineLazily(global, load) {
  const settle = (/** @type {unknown} */ value) =>
    Object.defineProperty(globalThis, global, { value, writable: true, configurable: true });
  const get = () => {
    // A library may read its own global while it loads.
    settle(undefined);
    try {
      load();
    } catch (error) {
      defineLazily(global, load);
      throw error;
    }
    return Reflect.get(globalThis, global);
  };
  Object.defineProperty(globalThis, global, { configurable: true, set: settle, get });
}

/**
 * @param {Native} native
 * @returns {(request: string) => Promise<string>}
 */
export function start(native) {
  for (const [global, name] of Object.entries({ _: "lodash", z: "zod", YAML: "yaml" }))
    defineLazily(global, () => native.library(name));
  const quiet = () => {};
  const console = new Proxy({}, { get: () => quiet });
  Object.assign(globalThis, {
    console,
    structuredClone: (/** @type {unknown} */ value) => Reflect.get(globalThis, "_").cloneDeep(value),
  });

  const link = new Link(native.ask);
  /** @type {Record<string, (...args: any[]) => Promise<unknown>>} */
  let methods = {};
  return async (json) => {
    const { method, args, variables, setting } = JSON.parse(json);
    if (setting) {
      link.setting = setting;
      pinClockAndChance(setting.now, setting.seed);
      methods = { ...createScripts(link, native.evaluate), render: createRenderer(link, native.evaluate) };
    }
    link.receive(variables);
    return link.envelope({ result: await methods[method](...args) });
  };
}
