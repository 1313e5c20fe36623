// A card's scripts, run with no page.

import { Bus } from "../api/events.js";
import { createApi } from "../api/index.js";
import { ScriptMacros } from "../api/macros.js";
import { inertPage } from "./inert.js";
import { Injections } from "./injections.js";

/** @typedef {import("../api/host.js").Dict} Dict */

/** How far ahead timers run. */
const TIMER_HORIZON_MS = 5000;
/** Things to show, which the stage's copy of the script does. */
const FOR_THE_STAGE = ["toast", "buttons", "setInput", "saveSettings", "popup"];
const FOR_THE_PROXY = ["edit", "parseMessage"];

/** @type {(error: any) => string} */
function describe(error) {
  const line = /(?:script:.*?|template):(\d+):\d+/.exec(error?.stack ?? "")?.[1];
  return `${String(error).slice(0, 300)}${line ? ` (line ${line})` : ""}`;
}

/** @type {(schema: any, data: Dict, isShared: boolean) => {data?: Dict, issue?: string}} */
function parseWith(schema, data, isShared) {
  // A refinement or a transform wraps the object that lists the keys.
  const shape = isShared ? (schema.shape ?? schema.in?.shape) : undefined;
  const own = shape ? Object.fromEntries(Object.entries(data).filter(([key]) => key in shape)) : data;
  try {
    const { success, data: parsed, error } = schema.safeParse(own);
    if (!success) return { issue: `${error.issues[0].path.join(".")}: ${error.issues[0].message}` };
    return { data: isShared ? { ...data, ...parsed } : parsed };
  } catch (error) {
    // A transform that trips over one value refuses that command, not the schema.
    return { issue: describe(error) };
  }
}

/**
 * @param {import("./link.js").Link} link
 * @param {import("./main.js").Native} native
 * @param {import("./timers.js").Timers} timers
 * @param {ReturnType<typeof import("./templates.js").createRenderer>} render
 * @returns {Record<string, (args: any) => unknown>} The calls that concern scripts.
 */
export function createScripts(link, native, timers, render) {
  /** @type {string | undefined} */
  let running;
  /** @type {Map<string | undefined, any>} By the script that registered each, oldest first. */
  const schemas = new Map();
  /** @type {[string | undefined, string][]} */
  let failures = [];
  /** @type {Map<string, () => unknown>} What starts each script. */
  const compiled = new Map();
  /** @type {Set<string>} */
  const started = new Set();
  /** @type {Set<string>} Scripts whose top level awaits something. */
  const starting = new Set();
  const injections = new Injections();
  const macros = new ScriptMacros();

  /** @type {(script: string | undefined) => void} */
  function switchTo(script) {
    running = script;
    native.blame(script);
  }

  /** @type {(script: string | undefined, work: () => unknown) => Promise<any>} */
  async function runAs(script, work) {
    const outer = running;
    switchTo(script);
    try {
      return await work();
    } catch (error) {
      // Running out of memory is the proxy's to judge.
      if (error === null || /out of memory|too long/.test(String(error))) throw error;
      failures.push([script, describe(error)]);
    } finally {
      if (outer) switchTo(outer);
    }
  }

  /** @type {(span: number) => Promise<void>} */
  const runTimers = (span) =>
    timers.run(span, ({ script, work }) => {
      switchTo(script);
      runAs(script, () => work());
    });

  const bus = new Bus(runAs);
  /** @type {import("../api/host.js").Host} */
  const host = {
    setting: link.setting,
    identity: () => ({ script: running }),
    read: (topic) => link.read(topic),
    variables: (scope) => (scope === "script" ? (link.scopes.script[running ?? ""] ?? {}) : link.scopes[scope]),
    setVariables(scope, variables) {
      link.scopes[scope] = scope === "script" ? { ...link.scopes.script, [running ?? ""]: variables } : variables;
      link.version++;
      link.touch(scope);
    },
    macros: (text) => (text.includes("{{") || text.includes("<") ? link.ask("macros", text) : text),
    /** @type {(action: string, details: Dict) => Promise<any>} */
    async request(action, details) {
      if (FOR_THE_STAGE.includes(action)) return null;
      if (FOR_THE_PROXY.includes(action)) return link.ask(action, details);
      if (action === "evalTemplate") return render(link.ask("compile", details.text), details.data);
      throw new Error(`${action} works only on the stage`);
    },
    broadcast() {},
    report: (error) => void failures.push([running, describe(error)]),
  };

  let isInstalled = false;
  function install() {
    isInstalled = true;
    const later = (/** @type {Function} */ work, /** @type {number} */ delay) => timers.set(running, work, delay);
    const api = createApi(host, bus, injections.current, macros);
    Object.assign(globalThis, inertPage(later), api, {
      clearTimeout: (/** @type {number} */ id) => timers.remove((_, own) => own === id),

      /** @type {(name: string) => Promise<any>} */
      async waitGlobalInitialized(name) {
        if (name in globalThis) return Reflect.get(globalThis, name);
        const script = running;
        const value = await api.waitGlobalInitialized(name);
        // By way of a timer, so that what follows runs as the script that waited and not as the one that woke it.
        return new Promise((resolve) => timers.set(script, () => resolve(value)));
      },

      [Symbol.for("agentrp.registerSchema")](/** @type {unknown} */ value) {
        schemas.delete(running);
        schemas.set(running, value);
      },
    });
  }

  /** @param {string} script One that failed, and so leaves nothing behind. */
  function unload(script) {
    bus.remove((listener) => listener.script === script);
    timers.remove((timer) => timer.script === script);
    macros.remove((macro) => macro.script === script);
    injections.forget(script);
    schemas.delete(script);
  }

  /** @type {(script: string, detail: string) => void} */
  function failToStart(script, detail) {
    starting.delete(script);
    failures.push([script, detail]);
    unload(script);
  }

  /** @type {(work: (args: any) => unknown) => (args: any) => Promise<Dict>} Adds what scripts have registered. */
  const reporting = (work) => async (args) => {
    failures = [];
    running = undefined;
    return {
      value: (await work(args)) ?? null,
      failures,
      events: [...bus.listeners.keys()],
      started: [...started],
      has_schema: schemas.size > 0,
      has_macros: !macros.isEmpty,
      injections: injections.changes(),
    };
  };

  /** @type {(work: (args: any) => unknown) => (args: any) => Promise<Dict>} Runs timers, which `work` may wait for. */
  const withTimers = (work) =>
    reporting(async (args) => {
      const outcome = Promise.resolve(work(args));
      outcome.catch(() => {});
      await runTimers(TIMER_HORIZON_MS);
      timers.remove(() => true);
      return outcome;
    });

  return {
    /** @param {{script: string, classicSource: string | null}} args */
    compile({ script, classicSource }) {
      if (!isInstalled) install();
      native.blame(script);
      const compileClassic = () => native.evaluate(`(function(){${classicSource}\n})`);
      // If compiling fails here, it does so again at the start, where the failure is reported.
      compiled.set(script, classicSource === null ? () => import(script) : () => compileClassic()());
      if (classicSource === null) native.declare(script);
      else compiled.set(script, compileClassic());
    },

    begin: reporting((moment) => link.begin(moment)),

    start: reporting(async ({ script }) => {
      if (started.has(script)) return;
      started.add(script);
      switchTo(script);
      starting.add(script);
      const topLevel = Promise.resolve(compiled.get(script)?.()).finally(() => starting.delete(script));
      topLevel.catch(() => {});
      await runTimers(0);
      if (!starting.has(script)) return void (await topLevel);
      // It may be waiting for a timer, or for a global that a later script makes.
      topLevel.catch((error) => failToStart(script, describe(error)));
    }),

    resume: reporting(async (args) => {
      await runTimers(TIMER_HORIZON_MS);
      timers.remove(() => true);
      for (const script of starting) failToStart(script, "it waits for something that never happens");
      injections.resume(args.injections);
    }),

    unload: reporting(({ script }) => unload(script)),

    emit: withTimers(async ({ event, args }) => {
      await bus.dispatch(event, args);
      return args;
    }),

    validate: reporting(({ data, isShared }) => {
      for (const [script, schema] of [...schemas].slice(isShared ? 0 : -1)) {
        switchTo(script);
        const verdict = parseWith(typeof schema === "function" ? schema() : schema, data, isShared);
        if (verdict.issue !== undefined) return verdict;
        data = verdict.data;
      }
      return { data };
    }),

    listInjections: withTimers(() =>
      injections.list(({ prompt: { content, filter = () => true }, script }) =>
        runAs(script, async () => ((await filter()) ? macros.expand(host.macros(String(content))) : undefined)),
      ),
    ),

    expandScriptMacros: reporting(({ text }) => macros.expand(text, {}, switchTo)),
  };
}
