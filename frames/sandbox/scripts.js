// A card's scripts, run with no page.

import { Bus } from "../api/events.js";
import { createApi } from "../api/index.js";
import { copy } from "../api/paths.js";
import { inertPage } from "./inert.js";
import { Injections } from "./injections.js";

/** @typedef {import("../api/host.js").Dict} Dict */

/** Timers run on a clock of their own, which stops here, so that a polling loop ends. */
const TIMER_HORIZON_MS = 5000;
const MAX_TIMER_RUNS = 200;
/** How many rounds of promise callbacks count as having gone idle. */
const IDLE_ROUNDS = 200;
/** Things to show, which the stage's copy of the script does. */
const FOR_THE_STAGE = ["toast", "buttons", "setInput", "saveSettings", "popup"];

/** @type {(error: any) => string} */
function describe(error) {
  const line = /(?:script:.*?|template):(\d+):\d+/.exec(error?.stack ?? "")?.[1];
  return `${String(error).slice(0, 300)}${line ? ` (line ${line})` : ""}`;
}

/**
 * @param {import("./link.js").Link} link
 * @param {(code: string) => unknown} evaluate
 */
export function createScripts(link, evaluate) {
  /** @type {string | undefined} */
  let running;
  /** @type {{script: string | undefined, value: any} | undefined} */
  let schema;
  /** @type {[string | undefined, string][]} */
  let failures = [];
  /** @type {Map<number, {due: number, script: string | undefined, work: Function}>} */
  const timers = new Map();
  const injections = new Injections();
  const clock = { now: 0, lastId: 0 };

  const report = (/** @type {unknown} */ error) => void failures.push([running, describe(error)]);

  /** @type {(script: string | undefined) => void} */
  function switchTo(script) {
    if (script !== running) link.ask("running", (running = script));
  }

  /** @type {(script: string | undefined, work: () => unknown) => Promise<any>} */
  async function runAs(script, work) {
    const outer = running;
    switchTo(script);
    try {
      return await work();
    } catch (error) {
      // Running out of memory or stack is the proxy's to judge.
      if (error === null || /out of memory|too long/.test(String(error))) throw error;
      return void failures.push([script, describe(error)]);
    } finally {
      if (outer) switchTo(outer);
    }
  }

  /** @type {(work: Function, delay?: number) => number} */
  function later(work, delay) {
    timers.set(++clock.lastId, { due: clock.now + (Number(delay) || 0), script: running, work });
    return clock.lastId;
  }

  /** Runs timers until there are none. Nothing else could wake what is still waiting after that. */
  async function runUntilIdle() {
    const horizon = clock.now + TIMER_HORIZON_MS;
    for (let runs = 0; runs < MAX_TIMER_RUNS; runs++) {
      for (let round = 0; round < IDLE_ROUNDS; round++) await null;
      const [next] = [...timers].sort(([, a], [, b]) => a.due - b.due);
      if (!next || next[1].due > horizon) break;
      const [id, { due, script, work }] = next;
      timers.delete(id);
      clock.now = due;
      switchTo(script);
      runAs(script, () => work());
    }
    timers.clear();
  }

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
    request: async (action, details) => (FOR_THE_STAGE.includes(action) ? null : link.ask(action, details)),
    broadcast() {},
    report,
  };

  let isInstalled = false;
  function install() {
    isInstalled = true;
    const registerSchema = (/** @type {unknown} */ value) => void (schema = { script: running, value });
    const clearTimeout = (/** @type {number} */ id) => void timers.delete(id);
    Object.assign(globalThis, inertPage(later), createApi(host, bus, injections.current), {
      clearTimeout,
      [Symbol.for("agentrp.registerSchema")]: registerSchema,
    });
  }

  /** @type {(work: (...args: any[]) => unknown) => (...args: any[]) => Promise<Dict>} */
  const reporting =
    (work) =>
    async (...args) => {
      [failures, running] = [[], undefined];
      const outcome = Promise.resolve(work(...args));
      outcome.catch(() => {});
      await runUntilIdle();
      return {
        value: (await outcome) ?? null,
        failures,
        events: [...bus.listeners.keys()],
        has_schema: Boolean(schema),
        injections: injections.changes(),
      };
    };

  return {
    load: reporting(async (/** @type {string} */ script, /** @type {string | null} */ classicSource) => {
      if (!isInstalled) install();
      switchTo(script);
      await (classicSource === null ? import(script) : evaluate(`(function(){${classicSource}\n})()`));
    }),

    resume: reporting((/** @type {Dict} */ changes) => injections.resume(changes)),

    unload: reporting((/** @type {string} */ script) => {
      bus.remove((listener) => listener.script === script);
      injections.forget(script);
      if (schema?.script === script) schema = undefined;
    }),

    emit: reporting(async (/** @type {string} */ event, /** @type {unknown[]} */ args) => {
      link.forget("messages");
      await bus.dispatch(event, args);
      return args;
    }),

    validate: reporting((/** @type {Dict} */ data) => {
      switchTo(schema?.script);
      const resolved = typeof schema?.value === "function" ? schema.value() : schema?.value;
      try {
        const { success, data: parsed, error } = resolved.safeParse(data);
        return success ? { data: parsed } : { issue: `${error.issues[0].path.join(".")}: ${error.issues[0].message}` };
      } catch (error) {
        // A transform that trips over one value refuses that command, not the schema.
        return { issue: describe(error) };
      }
    }),

    injections: reporting(async () => {
      const listed = [];
      for (const [id, { prompt, script, once }] of injections.current) {
        const {
          position = "in_chat",
          depth = 0,
          role = "system",
          content,
          filter = () => true,
          should_scan: scans = true,
        } = prompt;
        const text = await runAs(script, async () => ((await filter()) ? host.macros(String(content)) : undefined));
        if (text && once) injections.current.delete(id);
        if (text)
          listed.push(
            copy({
              id,
              role,
              content: text,
              depth: position === "none" ? null : Math.max(0, depth | 0),
              is_scanned: Boolean(scans),
            }),
          );
      }
      return listed;
    }),
  };
}
