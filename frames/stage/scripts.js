// Each script's frame, status, buttons and window. Scripts start and restart independently.

import { toast } from "../common/dialogs.js";
import { fill, find, h } from "../common/dom.js";
import { Frame, problemOf } from "./frame.js";
import { call, story } from "./story.js";
import { setOverride } from "./transcript.js";

/** @typedef {import("./schemas.d.ts").View["scripts"][number]} Listed */

const MAX_BUTTONS = 32;
const MAX_OVERRIDE_LENGTH = 1 << 20;
/** @type {Map<string, Script>} */
const scripts = new Map();

/** @type {(listed: Listed) => string} What a script must be restarted for. */
const signature = ({ version, policy }) => JSON.stringify([version, policy]);

class Script {
  /** @type {Frame | undefined} */
  frame;
  isStopped = false;
  status = h("span", { class: "badge" }, "starting");
  problem = h("p", { class: "error" });
  bar = h("span", { class: "row" });
  phone = h("button", { hidden: true, onclick: () => this.openPhone() }, "小手机");
  isPhoneOpen = false;

  /** @param {Listed} listed */
  constructor(listed) {
    this.listed = listed;
    this.opener = h(
      "button",
      { hidden: true, onclick: () => this.setOpen(true), "aria-label": `Open ${listed.name}` },
      "Open",
    );
    this.row = h(
      "div",
      { class: "script", "data-script": listed.name },
      h("div", { class: "row" }, h("span", { class: "grow" }, listed.name), this.opener, this.status),
      this.problem,
    );
    const title = h(
      "div",
      { class: "row" },
      h("h2", { class: "grow" }, listed.name),
      h("button", { onclick: () => this.setOpen(false) }, "Close"),
    );
    const onkeydown = (/** @type {KeyboardEvent} */ { key }) => key === "Escape" && this.setOpen(false);
    this.window = h("section", { class: "window panel", inert: true, "aria-label": listed.name, onkeydown }, title);
    find("#scripts").append(this.row);
    find("#buttons").append(this.bar, this.phone);
    document.body.append(this.window);
    this.start().catch((error) => this.fail("failed", error.message));
  }

  async start() {
    const { key, name, buttons } = this.listed;
    const { obstacle, source, policy, modules, ...details } = await call("script", { json: { key } });
    if (this.isStopped) return;
    if (obstacle) return this.fail("blocked", `It cannot start: ${obstacle}.`);
    let { settings } = details;
    /** @type {Record<string, import("./frame.js").Handler>} */
    const handlers = {
      lifecycle: (_, report) => this.onLifecycle(report),
      size: (_, { hasContent }) => void this.opener.toggleAttribute("hidden", !hasContent),
      buttons: (_, { buttons }) => this.showButtons(buttons),
      phone: () => this.phone.removeAttribute("hidden"),
      override: (_, { messageId, html, replaces }) =>
        setOverride(key, Number(messageId), {
          html: String(html).slice(0, MAX_OVERRIDE_LENGTH),
          replaces: replaces === true,
        }),
      saveSettings(_, { settings: after }) {
        const before = settings;
        settings = after;
        return story.write("store", { script: key, shared: true, before, after });
      },
    };
    this.frame = new Frame({ kind: "script", html: source, script: key, name, policy, modules, details, handlers });
    this.window.append(this.frame.element);
    this.showButtons(buttons);
  }

  /** @param {{state: string, cause?: string}} report */
  onLifecycle(report) {
    const problem = problemOf(report);
    if (problem) {
      this.fail(report.state === "timeout" ? "timed out" : "failed", problem);
      // The player is looking at what they pressed, and on a phone the list of scripts is out of sight.
      if (report.cause === "player") toast(new Error(`“${this.listed.name}” failed. ${problem}`));
      return;
    }
    if (report.state !== "ready") return;
    for (const name of ["app_ready", "chat_id_changed"])
      this.frame?.tell("event", { name, args: ["chat"], cause: "sandbox" });
    if (this.status.textContent === "failed") return;
    this.status.textContent = "running";
    this.problem.textContent = "";
  }

  /** @type {(status: string, problem: string) => void} */
  fail(status, problem) {
    this.status.textContent = status;
    this.problem.textContent = problem;
  }

  /** @param {Record<string, any>[]} buttons */
  showButtons(buttons) {
    const click = (/** @type {string} */ name) => {
      this.frame?.lendClick();
      this.frame?.tell("button", { name: `${this.listed.key}:${name}` });
    };
    fill(
      this.bar,
      buttons
        .filter(({ visible }) => visible)
        .slice(0, MAX_BUTTONS)
        .map(({ name }) => h("button", { onclick: () => click(name) }, String(name))),
    );
    this.bar.hidden = this.bar.childElementCount === 0;
  }

  /** @param {boolean} isOpen */
  setOpen(isOpen) {
    this.window.inert = !isOpen;
    (isOpen ? this.window.querySelector("button") : find("#input"))?.focus();
  }

  /** Closing the window only hides the phone, and its launcher toggles, so it is pressed once. */
  openPhone() {
    this.setOpen(true);
    if (!this.isPhoneOpen) this.frame?.tell("openPhone", null);
    this.isPhoneOpen = true;
  }

  stop() {
    this.isStopped = true;
    this.frame?.destroy();
    setOverride(this.listed.key, null, { html: "", replaces: false });
    for (const element of [this.row, this.bar, this.phone, this.window]) element.remove();
  }
}

/** Starts, stops and restarts scripts to match the view. */
export function updateScripts() {
  const listed = new Map(story.view.scripts.map((script) => [script.key, script]));
  for (const [key, script] of scripts) {
    const now = listed.get(key);
    if (now && signature(now) === signature(script.listed)) continue;
    script.stop();
    scripts.delete(key);
  }
  for (const [key, script] of listed) {
    if (!scripts.has(key)) scripts.set(key, new Script(script));
  }
  find("#scripts").hidden = scripts.size === 0;
}
