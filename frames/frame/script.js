// Running one script, with the pieces of SillyTavern's page that scripts reach for.

import { setCause } from "./cause.js";
import { moduleUrl, withoutTop } from "./document.js";
import { createMirror } from "./mirror.js";

const PHONE_MARKER = "__小手机脚本_loaded__";
const PHONE_TRIGGER = "mobile-trigger-btn";

/** The document that a script finds around it. */
export const SCRIPT_PAGE = `<style>#extensionsMenu > * { padding: 0.5rem; cursor: pointer; }</style>
  <div id="extensionsMenu"></div><div id="extensions_settings"></div><div id="extensions_settings2"></div><div id="chat" hidden></div>`;

/** @type {(source: string) => void} */
function runClassic(source) {
  document.head.appendChild(document.createElement("script")).textContent =
    `${withoutTop(source)}\n//# sourceURL=card-script`;
}

/**
 * Phone scripts announce themselves with a global, and open from a floating button.
 * @param {import("./channel.js").Channel} channel
 */
function watchForPhone(channel) {
  let isLoaded = false;
  const set = (/** @type {unknown} */ value) => {
    isLoaded = value === true;
    if (isLoaded) channel.tell("phone", {});
  };
  Object.defineProperty(window, PHONE_MARKER, { get: () => isLoaded, set });
  channel.handlers.openPhone = () => {
    setCause({ kind: "player" });
    const open = Reflect.get(window, "openMobilePhone");
    if (typeof open === "function") return open();
    for (const type of ["pointerdown", "pointerup", "click"])
      document.getElementById(PHONE_TRIGGER)?.dispatchEvent(new PointerEvent(type, { bubbles: true }));
  };
}

/**
 * Runs the script, and waits until it has started.
 * @param {import("./protocol.d.ts").Start} start
 * @param {import("./host.js").FrameHost} host
 */
export async function startScript({ html: source, modules, details }, host) {
  const { channel } = host;
  setCause({ kind: "sandbox" });
  Object.assign(window, createMirror(host, channel, source));
  watchForPhone(channel);
  // Each in a scope of its own, as it would have had as a module.
  for (const module of Object.values(modules)) {
    if (module.isClassic) runClassic(`(function(){${module.source}\n}).call(window)`);
  }
  if (details.isClassic) runClassic(source);
  else await import(moduleUrl(source));
  // jQuery runs its ready callbacks from timers, and they are part of starting up.
  await new Promise((resolve) => (Reflect.get(window, "jQuery") ?? setTimeout)(() => setTimeout(resolve)));
}
