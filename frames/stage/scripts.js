// Running each script in a frame of its own. Scripts start and restart independently.

import { toast } from "../common/dialogs.js";
import { find } from "../common/dom.js";
import { t } from "../common/words.js";
import { Frame } from "./frame.js";
import { problemOf } from "./problems.js";
import { ScriptView } from "./script-view.js";
import { call, story } from "./story.js";
import { setOverride } from "./transcript.js";

/** @import { Lifecycle } from "../frame/protocol.d.ts" */
/** @import { Schemas, StagedScript } from "./schemas.d.ts" */
/** @import { Status } from "./script-view.js" */

const MAX_OVERRIDE_LENGTH = 1 << 20;
/** @type {Map<string, Script>} */
const scripts = new Map();

/** @type {(listed: StagedScript) => string} What a script must be restarted for. */
const signature = ({ version, policy }) => JSON.stringify([version, policy]);

class Script {
  /** @type {Frame | undefined} */
  #frame;
  /** @type {Status} */
  #status = "starting";
  /** @type {(() => string | undefined) | undefined} Words what went wrong, in the language of the moment. */
  #problem;
  #isStopped = false;
  #isPhoneOpen = false;
  #view;
  /** Whether something that it needs of the proxy did not come, so that it is worth starting again. */
  hasStalled = false;

  /** @param {StagedScript} listed */
  constructor(listed) {
    this.listed = listed;
    this.#view = new ScriptView(listed.name, {
      onButton: (name, { detail }) => this.#press(name, detail),
      onPhone: () => this.#openPhone(),
    });
    this.#view.showButtons(listed.buttons);
    this.#start().catch((error) => {
      this.hasStalled = true;
      this.#setStatus("failed", () => error.message);
    });
  }

  async #start() {
    const { key, name } = this.listed;
    const prepared = await call("script", { json: { key } });
    if (this.#isStopped) return;
    if ("reason" in prepared) {
      this.#setStatus("blocked", () => t("frames-cannot-start", { reason: prepared.reason }));
      return;
    }
    const { source, policy, modules, ...details } = prepared;
    const handlers = this.#handlers(prepared);
    this.#frame = new Frame({ kind: "script", html: source, script: key, name, policy, modules, details, handlers });
    this.#view.window.append(this.#frame.element);
  }

  /** @type {(prepared: Schemas["ReadyScript"]) => import("./frame.js").Handlers} */
  #handlers({ settings }) {
    const { key } = this.listed;
    let saved = settings;
    return {
      lifecycle: (_, report) => this.#onLifecycle(report),
      size: (_, { hasContent }) => void this.#view.opener.toggleAttribute("hidden", !hasContent),
      buttons: (_, { buttons }) => this.#view.showButtons(buttons),
      unheard: () => this.#explainSilence(),
      phone: () => this.#view.phone.removeAttribute("hidden"),
      override: (_, { messageId, html, replaces }) =>
        setOverride(key, Number(messageId), {
          html: String(html).slice(0, MAX_OVERRIDE_LENGTH),
          replaces: replaces === true,
        }),
      async saveSettings(_, { settings: after }) {
        const before = saved;
        saved = after;
        await story.write("store", { script: key, shared: true, before, after });
      },
    };
  }

  /** @param {Lifecycle} report */
  #onLifecycle(report) {
    if (report.state === "unloaded") this.hasStalled = true;
    if (problemOf(report)) {
      this.#setStatus(report.state === "timeout" ? "timed-out" : "failed", () => problemOf(report));
      if (report.cause === "player") this.#explainSilence();
      return;
    }
    if (report.state !== "ready") return;
    for (const name of ["app_ready", "chat_id_changed"])
      this.#frame?.tell("event", { name, args: ["chat"], cause: "sandbox" });
    if (this.#status !== "failed") this.#setStatus("running");
  }

  /** @type {(status: Status, problem?: () => string | undefined) => void} */
  #setStatus(status, problem) {
    this.#status = status;
    this.#problem = problem;
    this.show();
  }

  show() {
    this.#view.show(this.#status, this.#problem?.());
  }

  /** @type {(name: string, clickCount: number) => void} */
  #press(name, clickCount) {
    if (!this.#frame?.hasStarted) return this.#explainSilence();
    this.#frame.lendClick();
    this.#frame.tell("button", { name: `${this.listed.key}:${name}`, clickCount });
  }

  /** Says why a press came to nothing. The player is looking at the button, and the list of scripts is out of sight. */
  #explainSilence() {
    const { name } = this.listed;
    const problem = this.#problem?.();
    if (problem) toast(new Error(t("frames-script-failed", { name, problem })));
    else toast(t(this.#status === "starting" ? "frames-script-starting" : "frames-button-unused", { name }));
  }

  /** Closing the window only hides the phone, and its launcher toggles, so it is pressed once. */
  #openPhone() {
    this.#view.setOpen(true);
    if (!this.#isPhoneOpen) this.#frame?.tell("openPhone", null);
    this.#isPhoneOpen = true;
  }

  stop() {
    this.#isStopped = true;
    this.#frame?.destroy();
    setOverride(this.listed.key, null, { html: "", replaces: false });
    this.#view.remove();
  }
}

/** @param {(script: Script) => boolean} isUnwanted */
function stopScripts(isUnwanted) {
  for (const [key, script] of scripts) {
    if (!isUnwanted(script)) continue;
    script.stop();
    scripts.delete(key);
  }
}

/** Starts, stops and restarts scripts to match the view. */
export function updateScripts() {
  const wanted = new Map(story.view.scripts.map((listed) => [listed.key, signature(listed)]));
  stopScripts(({ listed }) => wanted.get(listed.key) !== signature(listed));
  for (const listed of story.view.scripts) {
    if (!scripts.has(listed.key)) scripts.set(listed.key, new Script(listed));
  }
  for (const script of scripts.values()) script.show();
  find("#scripts").hidden = scripts.size === 0;
}

/** Has the next view start again the scripts that the proxy's absence kept from starting. */
export function forgetStalledScripts() {
  stopScripts((script) => script.hasStalled);
}
