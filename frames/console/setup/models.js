// Choosing a model from a provider's list, or typing its name.

import { fill, h } from "../../common/dom.js";
import { labelled } from "../forms/fields.js";
import { action } from "../widgets/buttons.js";
import { count, sentence } from "../widgets/format.js";
import { longList, matches } from "../widgets/long-list.js";

/** @type {(binding: import("../forms/binding.js").Binding, load: () => Promise<string[]>) => {element: HTMLElement, list: () => void}} */
export function modelChooser(binding, load) {
  /** @type {string[]} */
  let models = [];
  const status = h("span", { class: "muted grow", role: "status" });
  const offered = h("div", { class: "options" });
  const input = h("input", { value: binding.get() ?? "", required: true, autocomplete: "off", spellcheck: false });

  /** @param {string} model */
  function choose(model) {
    input.value = model;
    binding.set(model);
    for (const button of offered.querySelectorAll(".option")) button.ariaPressed = String(button.textContent === model);
  }

  /** @param {string} query */
  function offer(query) {
    const option = (/** @type {string} */ model) =>
      action(model, () => choose(model), { class: "option", ariaPressed: String(model === input.value) });
    const found = models.filter((model) => matches(query, [model]));
    fill(offered, found.length > 0 && longList("", found, option));
  }

  const button = action("List its models", async () => {
    fill(status, "Asking the provider…");
    try {
      models = (await load()).toSorted();
      fill(status, `${count(models.length, "model")}. Pick one, or type to narrow the list.`);
      if (models.length === 1 && !input.value) choose(models[0]);
    } catch (error) {
      models = [];
      fill(status, h("span", { class: "error" }, sentence(/** @type {Error} */ (error).message)));
    }
    offer("");
  });
  input.oninput = () => {
    binding.set(input.value.trim());
    offer(input.value);
  };
  const element = h(
    "div",
    { class: "field" },
    labelled("Model", input),
    offered,
    h("div", { class: "row" }, button, status),
  );
  return { element, list: () => button.click() };
}
