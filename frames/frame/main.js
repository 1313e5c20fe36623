// The first code in every card frame. It gets its work from the page, then replaces the document with it.

import { Bus } from "../api/events.js";
import { createApi } from "../api/index.js";
import { followTimers, runForPlayer, setCause } from "./cause.js";
import { Channel } from "./channel.js";
import { writeDocument } from "./document.js";
import { installFacades } from "./facades.js";
import { SharedGlobals } from "./globals.js";
import { FrameHost, describeError } from "./host.js";
import { installQuestions } from "./questions.js";
import { SCRIPT_PAGE, startScript } from "./script.js";
import { reportLoggedErrors } from "./watch.js";

/** @import { Start } from "./protocol.d.ts" */

/** A `data:` frame has a carrier between it and the page. */
const page = location.protocol === "data:" ? parent.parent : parent;

/**
 * Gives the frame the card API, and passes it the page's events.
 * @param {Start} start
 * @param {FrameHost} host
 */
function installApi(start, host) {
  const { channel } = host;
  const bus = new Bus(async (_, work) => {
    try {
      return await work();
    } catch (error) {
      return host.report(error);
    }
  });
  const api = createApi(host, bus, new Map());
  Object.assign(globalThis, api);
  followTimers();
  installQuestions(host);
  installFacades(host, start.details);
  reportLoggedErrors(host);

  const globals = new SharedGlobals(channel, bus);
  host.onGlobal = (name) => globals.publish(name);
  Object.assign(window, { parent: globals.asParent() });
  for (const shared of start.globals) globals.receive(shared);

  channel.handlers.event = ({ name, args, cause }) => {
    setCause({ kind: cause });
    bus.dispatch(name, args);
  };
  channel.handlers.button = ({ name, clickCount }) => {
    if (bus.listeners.has(name)) runForPlayer(() => bus.dispatch(name, []), clickCount);
    else channel.tell("unheard", {});
  };
  channel.handlers.snapshot = async ({ snapshot, cause }) => {
    for (const name of host.update(snapshot)) {
      const entries = (await api.getLorebookEntries(name)).map((/** @type {{uid: number}} */ entry) => [
        entry.uid,
        entry,
      ]);
      setCause({ kind: cause });
      await bus.dispatch("worldinfo_updated", [name, { entries: Object.fromEntries(entries) }]);
    }
  };
}

/**
 * @param {Start} start
 * @param {Channel} channel
 */
async function run(start, channel) {
  const host = new FrameHost(start, channel);
  if (start.kind !== "styled") installApi(start, host);
  await writeDocument(start, start.kind === "script" ? SCRIPT_PAGE : start.html, host);
  if (start.kind === "script") await startScript(start, host);
  channel.tell("lifecycle", { state: "ready" });
}

addEventListener("message", function begin({ source, data, ports }) {
  if (source !== page || ports.length === 0) return;
  removeEventListener("message", begin);
  const channel = new Channel(ports[0]);
  run(data, channel).catch((error) => channel.tell("lifecycle", { state: "failed", ...describeError(error) }));
});
page.postMessage("ready", "*");
