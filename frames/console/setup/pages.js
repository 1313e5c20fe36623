// The first start, and the list of providers.

import { ask } from "../../common/dialogs.js";
import { fill, h } from "../../common/dom.js";
import { api, listOf, path, send } from "../shell/api.js";
import { pageExit, refresh } from "../shell/router.js";
import { action, linkButton } from "../widgets/buttons.js";
import { count, sentence } from "../widgets/format.js";
import { badge, heading, note, panel, row } from "../widgets/layout.js";
import { connectPanel } from "./connect.js";
import { providerForm } from "./form.js";

/** @typedef {import("../shell/api.js").Dict} Dict */
/** @typedef {import("../shell/router.js").Page} Page */

/** Those that run a model, which `preview` does not. */
const realUpstreams = async () => (await listOf("upstreams")).filter(({ host }) => host);

/** With those that were saved here but cannot be used, which have a `problem`. */
async function allProviders() {
  const [running, { unusable_providers: unusable }] = await Promise.all([realUpstreams(), api("setup")]);
  return [...running, ...unusable.map((/** @type {Dict} */ provider) => ({ ...provider, source: "console" }))];
}

/** @type {Page} The form while there is no provider, and after that the library. */
export async function homePage() {
  const leaveFor = pageExit();
  const upstreams = await allProviders();
  if (upstreams.length > 0) {
    await leaveFor(upstreams.some(({ problem }) => problem) ? "#/providers" : "#/library");
    return [];
  }
  return [
    heading("Welcome"),
    panel(
      "Choose who runs the model",
      note("The proxy plays your cards in any chat client. It needs one provider to write the replies."),
      await providerForm(upstreams, undefined, () => leaveFor("#/connected")),
    ),
    note(
      h("a", { href: "#/library" }, "Skip this for now"),
      ". Until then, a reply is the prompt that would have been sent.",
    ),
  ];
}

/** @type {Page} */
export async function connectedPage() {
  return [
    heading("Connected"),
    note("The model answered. Now play in your chat client, or here: every card has a Play button."),
    await connectPanel(),
    row(linkButton("Go to the library", "#/library", "primary")),
  ];
}

/** @type {(upstream: Dict) => Promise<void>} */
async function remove({ name }) {
  const users = (await listOf("profiles")).filter(({ upstream }) => upstream === name);
  const effect =
    users.length > 0 ? ` ${count(users.length, "profile")} will not play until given another provider.` : "";
  if (!(await ask(`Remove ${name}?`, `Its stored key and settings are deleted.${effect}`, ["Remove"]))) return;
  await send(path`upstreams/${name}`, { method: "DELETE" });
  await refresh();
}

/** @type {(upstream: Dict) => HTMLElement[]} */
const changeButtons = (upstream) => [
  linkButton("Change", path`#/providers/${upstream.name}`),
  action("Remove", () => remove(upstream), { class: "danger" }),
];

/** @type {(upstream: Dict) => HTMLElement} */
const unusablePanel = (upstream) =>
  panel(upstream.name, h("p", { class: "error" }, `Not in use: ${upstream.problem}.`), row(changeButtons(upstream)));

/** @type {(upstream: Dict) => Promise<void>} */
async function makeDefault({ name }) {
  await send(path`upstreams/${name}/default`, { method: "POST" });
  await refresh();
}

/** @type {(upstream: Dict) => HTMLElement} */
function providerPanel(upstream) {
  const { name, host, model, has_key: hasKey, is_default: isDefault, source, warning } = upstream;
  const status = h("span", { class: "muted grow", role: "status" });
  const test = async () => {
    fill(status, "Asking the model for a word…");
    const outcome = await api(path`upstreams/${name}/test`, { method: "POST" }).then(
      () => "Connected: the model answered.",
      (error) => h("span", { class: "error" }, `Not connected. ${sentence(error.message)}`),
    );
    fill(status, outcome);
  };
  return panel(
    name,
    note(
      [host, model ?? "no model chosen", hasKey ? "has a key" : "uses the chat client's key"].join(" · "),
      " ",
      isDefault && badge("default"),
    ),
    warning && h("p", { class: "error" }, sentence(warning)),
    source === "config" && note("It comes from the config file or the environment, and is changed there."),
    row(
      action("Test", test, { ariaLabel: `Test ${name}` }),
      !isDefault &&
        action("Make it the default", () => makeDefault(upstream), { ariaLabel: `Make ${name} the default` }),
      source === "console" && changeButtons(upstream),
      status,
    ),
  );
}

/** @type {Page} */
export async function providersPage() {
  const upstreams = await allProviders();
  if (upstreams.length === 0) return homePage("");
  return [
    heading("Providers", linkButton("Add a provider", "#/new-provider", "primary")),
    note("Who runs the model. A profile uses the default provider unless it, or the defaults, name another."),
    ...upstreams.map((upstream) => (upstream.problem ? unusablePanel(upstream) : providerPanel(upstream))),
  ];
}

/** @type {Page} */
export async function providerPage(name) {
  const leaveFor = pageExit();
  const upstreams = await allProviders();
  const stored = upstreams.find((upstream) => upstream.name === name && upstream.source === "console");
  if (name && !stored) throw new Error(`No provider named “${name}” was set up here.`);
  const form = await providerForm(upstreams, stored, () => leaveFor("#/providers"));
  return [heading(name || "Add a provider"), h("section", { class: "panel" }, form)];
}
