// Editing a profile, or the defaults that all of them inherit.

import { ask, toast } from "../../common/dialogs.js";
import { h } from "../../common/dom.js";
import { RequestError } from "../../common/request.js";
import { binder } from "../forms/binding.js";
import { draft, saveUnlessStale } from "../forms/draft.js";
import { textField } from "../forms/fields.js";
import { connectPanel } from "../setup/connect.js";
import { api, listOf, path, send, versioned } from "../shell/api.js";
import { pageExit, refresh } from "../shell/router.js";
import { forgetChanges } from "../shell/unsaved.js";
import { action, linkButton } from "../widgets/buttons.js";
import { heading, note } from "../widgets/layout.js";
import { contentPanel, personaPanel } from "./content.js";
import { groupPanel } from "./group.js";
import { Settings } from "./inheritance.js";
import { playButton } from "./play.js";
import { settingsPanels } from "./settings.js";

/** @typedef {import("../shell/api.js").Dict} Dict */
/** @typedef {import("../shell/router.js").Page} Page */
/** @typedef {"card" | "group" | "defaults"} Subject What a form's settings are for. */

/** @type {(settings: Settings, subject: Subject, upstreams: Dict[]) => HTMLElement[]} */
const panels = (settings, subject, upstreams) => [
  ...(subject === "group" ? [groupPanel(settings)] : []),
  contentPanel(settings, subject),
  personaPanel(settings),
  ...settingsPanels(settings, upstreams),
];

/** @type {(route: string, defaults?: Dict) => Promise<HTMLElement>} A profile's if `defaults` are given, and else theirs. */
async function storedForm(route, defaults) {
  const [{ value, version }, upstreams] = await Promise.all([versioned(route), listOf("upstreams")]);
  const settings = new Settings(value, defaults);
  const put = async (/** @type {string} */ expected) => {
    await send(route, { method: "PUT", json: settings.toBody(), headers: { "if-match": expected } });
    forgetChanges();
    await refresh();
    toast("Saved. In a chat under way, send /rp reload.");
    return "Saved.";
  };
  const load = async () => {
    const newer = await versioned(route);
    return { ...newer, value: new Settings(newer.value, defaults).toBody() };
  };
  const changes = draft({
    read: () => settings.toBody(),
    save: () => saveUnlessStale({ put, version, value: settings.toBody(), load }),
  });
  settings.onChange = changes.touch;
  const played = value.members.length > 0 ? "group" : "card";
  return changes.form(...panels(settings, defaults ? played : "defaults", upstreams));
}

/** @param {string} name */
async function deleteProfile(name) {
  const effect =
    "Its settings are lost, and chat clients no longer list it. Its card stays in the library, and Sessions under way keep working.";
  if (!(await ask(`Delete ${name}?`, effect, ["Delete"]))) return;
  const leaveFor = pageExit();
  await send(path`profiles/${name}`, { method: "DELETE" });
  await leaveFor("#/profiles");
}

/** @type {Page} */
export async function profilePage(name) {
  const [{ shared: isShared }, form, connection] = await Promise.all([
    api(path`profiles/${name}`),
    storedForm(path`profiles/${name}`, await api("defaults")),
    connectPanel(name),
  ]);
  return [
    heading(
      name,
      playButton(name),
      linkButton("Sessions", path`#/sessions-of/${name}`),
      !isShared && action("Delete", () => deleteProfile(name), { class: "danger" }),
    ),
    note("What you do not set here follows the ", h("a", { href: "#/defaults" }, "defaults"), "."),
    isShared && note("The host shares this profile. Saving it makes one of your own, which takes its place for you."),
    connection,
    form,
  ];
}

/** @type {Page} */
export async function defaultsPage() {
  return [
    heading("Defaults"),
    note("Every profile has these until it sets its own. Books, regex packs and scripts are added to a profile's own."),
    await storedForm("defaults"),
  ];
}

/** @type {(subject: Subject, card?: string) => Promise<HTMLElement>} */
async function newForm(subject, card) {
  const [defaults, upstreams] = await Promise.all([api("defaults"), listOf("upstreams")]);
  const settings = new Settings({ ...defaults, own: [], without: [] }, defaults);
  if (card) settings.at("card").set(card);
  const named = { name: "" };
  const save = async () => {
    const name = named.name.trim();
    const leaveFor = pageExit();
    try {
      await send(path`profiles/${name}`, { method: "PUT", json: settings.toBody(), headers: { "if-none-match": "*" } });
    } catch (error) {
      const isTaken = error instanceof RequestError && error.status === 412;
      throw isTaken ? new Error(`There is already a profile named “${name}”. Choose another name.`) : error;
    }
    await leaveFor(path`#/profiles/${name}`);
    return "Saved.";
  };
  const changes = draft({ read: () => [named, settings.toBody()], save });
  settings.onChange = changes.touch;
  const options = {
    required: true,
    pattern: "\\s*[^@\\/\\s][^@\\/]*",
    title: "A name cannot hold @ or /",
    hint: "Your chat client lists it as a model.",
  };
  const name = h("section", { class: "panel" }, textField("Name", binder(named, changes.touch)("name"), options));
  return changes.form(name, ...panels(settings, subject, upstreams));
}

/** @type {Page} For a card, if one is named. */
export const newProfilePage = async (card) => [heading("New profile"), await newForm("card", card)];

/** @type {Page} */
export const newGroupPage = async () => [heading("New group"), await newForm("group")];
