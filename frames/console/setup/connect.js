// How to point a chat client at the proxy.

import { h } from "../../common/dom.js";
import { api } from "../shell/api.js";
import { isPlayer } from "../shell/role.js";
import { copyable } from "../widgets/buttons.js";
import { note, panel } from "../widgets/layout.js";

async function adminsKey() {
  const { needs_client_key: needsKey } = await api("setup");
  return needsKey ? "A host key from the Players page, or one of the config's client_keys" : "Any text will do";
}

/** @type {(profile?: string) => Promise<HTMLElement>} */
export async function connectPanel(profile) {
  const key = isPlayer ? "The key that you signed in with" : await adminsKey();
  return panel(
    "In your chat client",
    note(
      "Add a connection of the kind “OpenAI-compatible” in Open WebUI, Cherry Studio, LobeChat or any other client.",
    ),
    copyable("Base URL", `${location.origin}/v1`),
    h("div", { class: "row copy" }, h("span", { class: "muted" }, "API key"), h("span", { class: "grow" }, key)),
    profile
      ? copyable("Model", profile)
      : note("Each of your cards then appears there as a model. Pick one, and say hello."),
  );
}
