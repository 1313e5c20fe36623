// Profiles: each is one model name in a chat client.

import { toast } from "../common/dialogs.js";
import { emptyState, fill, h } from "../common/dom.js";
import { api, path } from "./api.js";
import { action, checkbox, connection, deleteButton, field, heading, panel } from "./widgets.js";

/** @typedef {Record<string, any>} Dict */

const LAYOUTS = {
  cached: "Cached: lore at the end",
  append: "Append: lore written once",
  authored: "Authored: SillyTavern's order",
};

export async function profilesPage() {
  const { data } = await api("profiles");
  const line = (/** @type {Dict} */ { name, card, layout }) =>
    h(
      "a",
      { class: "line panel row", href: path`#/profiles/${name}` },
      h("span", { class: "grow clip" }, name),
      card !== name && h("span", { class: "muted" }, card ?? "no card"),
      h("span", { class: "badge" }, layout),
    );
  const list =
    data.length > 0
      ? h("div", { class: "lines" }, data.map(line))
      : emptyState("No profiles yet", "Every card that you add to the library gets one.");
  return [heading("Profiles", h("a", { class: "button primary", href: "#/profiles/" }, "New profile")), list];
}

/** @type {(name: string, options: string[][], value: string | null) => HTMLSelectElement} */
const select = (name, options, value) =>
  h(
    "select",
    { name, value: value ?? "" },
    options.map(([value, label]) => h("option", { value }, label)),
  );

/** @type {(profile: Dict, upstreams: Dict[]) => HTMLElement} */
function modelPanel({ upstream, model }, upstreams) {
  const choice = select(
    "upstream",
    [["", `Default (${upstreams[0].name})`], ...upstreams.map(({ name }) => [name, name])],
    upstream,
  );
  const [models, result] = [h("datalist", { id: "models" }), h("span", { class: "muted", role: "status" })];
  const test = async () => {
    const answer = await api(path`upstreams/${choice.value || upstreams[0].name}/test`, { method: "POST" }).catch(
      (error) => ({ error }),
    );
    fill(
      models,
      answer.models?.map((/** @type {string} */ value) => h("option", { value })),
    );
    fill(
      result,
      answer.error
        ? h("span", { class: "error" }, answer.error.message)
        : `Connected. Models offered: ${answer.models.length}.`,
    );
  };
  const input = h("input", { name: "model", value: model ?? "", placeholder: "The upstream's own", list: "models" });
  return panel(
    "Model",
    h("div", { class: "fields" }, field("Upstream", choice), field("Model", input)),
    models,
    h("p", { class: "row" }, action("Test the connection", test), result),
  );
}

/** @type {(profile: Dict, items: Dict[]) => HTMLElement} */
function contentPanel(profile, items) {
  /** @type {(kind: string, chosen: string[]) => string[][]} The chosen first, since their order counts. */
  const options = (kind, chosen) => {
    const names = new Map(items.filter((item) => item.kind === kind).map(({ id, name }) => [id, name]));
    return [...new Set([...chosen, ...names.keys()])].map((id) => [id, names.get(id) ?? `${id} (deleted)`]);
  };
  const one = (/** @type {string} */ kind) =>
    select(kind, [["", "None"], ...options(kind, profile[kind] ? [profile[kind]] : [])], profile[kind]);
  /** @type {(title: string, name: string, kind: string) => HTMLElement} */
  const many = (title, name, kind) => {
    const boxes = options(kind, profile[name] ?? []).map(([value, label]) =>
      checkbox(label, { name, value, checked: profile[name]?.includes(value) }),
    );
    return h(
      "fieldset",
      {},
      h("legend", {}, title),
      boxes.length > 0 ? boxes : h("span", { class: "muted" }, "None in the library"),
    );
  };
  const lists = [
    many("World books", "books", "book"),
    many("Regex packs", "regex", "regex"),
    many("Scripts", "scripts", "script"),
  ];
  return panel(
    "Content",
    h(
      "div",
      { class: "stack" },
      h("div", { class: "fields" }, field("Card", one("card")), field("Preset", one("preset"))),
      h("div", { class: "fields" }, lists),
    ),
  );
}

/** @type {(form: HTMLFormElement, profile: Dict) => Dict} */
function read(form, profile) {
  const values = new FormData(form);
  const text = (/** @type {string} */ name) => String(values.get(name)).trim() || null;
  return {
    ...profile,
    ...Object.fromEntries(["card", "preset", "upstream", "model", "layout"].map((name) => [name, text(name)])),
    ...Object.fromEntries(["books", "regex", "scripts"].map((name) => [name, values.getAll(name)])),
    persona: { name: text("persona"), description: text("description") },
    depth_injections: values.has("tail") ? "tail" : "keep",
    tools: values.has("tools"),
    world_info: {
      ...profile.world_info,
      budget_tokens: text("budget") && Number(text("budget")),
      book_settings: values.has("book_settings"),
    },
  };
}

/** @param {string} name Empty for a new profile. */
export async function profilePage(name) {
  const [profile, items, upstreams] = await Promise.all([
    name ? api(path`profiles/${name}`) : /** @type {any} */ ({}),
    api("library"),
    api("upstreams"),
  ]);
  const { persona = {}, layout = "cached", world_info: lore = {} } = profile;
  const nameInput = h("input", { value: name, required: true, pattern: "[^@\\/]+" });
  const form = h(
    "form",
    { class: "stack" },
    name
      ? panel("In your chat client", connection(name))
      : panel("Name", field("The model name that chat clients will see", nameInput)),
    contentPanel(profile, items.data),
    panel(
      "You",
      h(
        "div",
        { class: "fields" },
        field("Name", h("input", { name: "persona", value: persona.name ?? "", placeholder: "User" })),
        field("Description", h("textarea", { name: "description", value: persona.description ?? "" })),
      ),
    ),
    panel(
      "Prompt",
      h(
        "div",
        { class: "fields" },
        field("Layout", select("layout", Object.entries(LAYOUTS), layout)),
        field(
          "Lore budget, in tokens",
          h("input", {
            name: "budget",
            type: "number",
            min: 0,
            value: lore.budget_tokens ?? "",
            placeholder: "4,096 plus constant entries",
          }),
        ),
      ),
      checkbox("Obey each book's own budget and scan depth", {
        name: "book_settings",
        checked: lore.book_settings ?? true,
      }),
      checkbox("Move in-chat injections to the end, which caches better", {
        name: "tail",
        checked: profile.depth_injections === "tail",
      }),
      checkbox("Pass the client's tools to the model", { name: "tools", checked: profile.tools }),
    ),
    modelPanel(profile, upstreams.data),
    h(
      "div",
      { class: "row" },
      h("button", { class: "primary" }, "Save"),
      h("span", { class: "muted" }, "Chats under way adopt changes with /rp reload."),
    ),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    const saved = () => (toast("Saved"), (location.hash = path`#/profiles/${nameInput.value.trim()}`));
    api(path`profiles/${nameInput.value.trim()}`, { method: "PUT", json: read(form, profile) }).then(saved, toast);
  };
  return [
    heading(
      name || "New profile",
      name && deleteButton(name, "Chats under way keep working.", path`profiles/${name}`, "#/profiles"),
    ),
    form,
  ];
}
