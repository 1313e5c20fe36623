// The first code in every card frame. It gets its work from the stage page, then replaces the document with it.

import { Bus } from "../api/events.js";
import { createApi } from "../api/index.js";
import { Channel } from "./channel.js";
import { writeDocument } from "./document.js";
import { installFacades } from "./facades.js";
import { FrameHost } from "./host.js";
import { scriptPage, startScript } from "./script.js";

/**
 * @typedef {object} Start
 * @property {"frontend" | "styled" | "script"} kind
 * @property {string} policy
 * @property {string} html For a script, its source.
 * @property {Record<string, {source: string, isClassic?: boolean}>} modules
 * @property {import("./host.js").Snapshot} snapshot
 * @property {{script?: string, messageId?: number}} identity
 * @property {Record<string, any>} details
 */

/**
 * @param {Start} start
 * @param {Channel} channel
 */
async function run(start, channel) {
  const host = new FrameHost(start, channel);
  const bus = new Bus(async (_, work) => {
    try {
      return await work();
    } catch (error) {
      return host.report(error);
    }
  });
  installFacades(host, start.details);
  if (start.kind !== "styled") Object.assign(globalThis, createApi(host, bus, new Map()));
  channel.handlers.snapshot = (snapshot) => host.update(snapshot);
  channel.handlers.event = ({ name, args, isTurnEvent }) =>
    isTurnEvent ? host.observing(() => bus.dispatch(name, args)) : bus.dispatch(name, args);
  const html = start.kind === "script" ? scriptPage() : start.html;
  await writeDocument(start, html, host, channel);
  if (start.kind === "script") await host.observing(() => startScript(start, host, channel));
  channel.tell("lifecycle", { state: "ready" });
}

addEventListener("message", function begin({ source, data, ports }) {
  if (source !== top || ports.length === 0) return;
  removeEventListener("message", begin);
  const channel = new Channel(ports[0]);
  run(data, channel).catch((error) => channel.tell("lifecycle", { state: "failed", ...FrameHost.describe(error) }));
});
top?.postMessage("ready", "*");
