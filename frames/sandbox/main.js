// The sandbox's entry point: it takes the proxy's calls and hands them to templates or scripts.
//
// `src/sandbox/calls.rs` says what each call and each question means.

import { Link } from "./link.js";
import { pinClockAndChance } from "./replayable.js";
import { createScripts } from "./scripts.js";
import { createRenderer } from "./templates.js";
import { Timers } from "./timers.js";

/** @typedef {import("../api/host.js").Dict} Dict */

/**
 * @typedef {object} Native
 * @property {(json: string) => string} ask Puts a question to the proxy.
 * @property {(name: string) => void} declare Compiles a module for a later import.
 * @property {(script: string | undefined) => void} blame Says whose code runs from now on.
 * @property {(code: string) => any} evaluate Runs a classic script.
 * @property {(name: string) => void} library Loads a library from the binary.
 */

const LIBRARIES = { _: "lodash", z: "zod", YAML: "yaml" };
/** lodash reads the clock as it loads, and with the turn's own it could not be loaded ahead of a Session. */
const LOADING_MOMENT = { now: 0, seed: 0 };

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
 * @param {number} minutesEast How far local time is ahead of UTC.
 * @returns {{dispatch: (request: string) => Promise<string>, wake: () => boolean}} The worker calls `wake` whenever
 *   no promise callback is due.
 */
export function start(native, minutesEast) {
  let loadingLibraries = 0;
  for (const [global, name] of Object.entries(LIBRARIES)) {
    defineLazily(global, () => {
      loadingLibraries++;
      try {
        native.library(name);
      } finally {
        loadingLibraries--;
      }
    });
  }
  const quiet = () => {};
  Object.assign(globalThis, {
    console: new Proxy({}, { get: () => quiet }),
    structuredClone: (/** @type {unknown} */ value) => Reflect.get(globalThis, "_").cloneDeep(value),
  });

  const link = new Link(native.ask);
  const timers = new Timers();
  pinClockAndChance(() => (loadingLibraries > 0 ? LOADING_MOMENT : link.moment), minutesEast);

  /** @type {Record<string, (args: any) => unknown>} */
  const calls = {
    setUp(setting) {
      link.setting = setting;
      const render = createRenderer(link, native.evaluate);
      Object.assign(calls, createScripts(link, native, timers, render), {
        render: (/** @type {Dict} */ { template, data }) => render(template, data),
      });
    },
    loadLibrary: ({ global }) => void Reflect.get(globalThis, global),
    readAhead: ({ topic }) => void link.read(topic),
    forget: ({ topic }) => link.forget(topic),
  };

  return {
    wake: () => timers.wake(),

    async dispatch(json) {
      const { call, variables } = JSON.parse(json);
      link.receive(variables);
      return link.envelope((await calls[call.method](call.args)) ?? null);
    },
  };
}
