// The form that connects a provider.

import { fill, h } from "../../common/dom.js";
import { binder, converted } from "../forms/binding.js";
import { choiceField, fields, numberField, textField } from "../forms/fields.js";
import { api, path } from "../shell/api.js";
import { secretFault, tidySecret } from "../shell/token.js";
import { forgetChanges, guardChanges } from "../shell/unsaved.js";
import { action } from "../widgets/buttons.js";
import { sentence } from "../widgets/format.js";
import { folded, note, row, stack } from "../widgets/layout.js";
import { PROVIDERS } from "./catalogue.js";
import { modelChooser } from "./models.js";

/** @typedef {import("../shell/api.js").Dict} Dict */
/** @typedef {import("./catalogue.js").Provider} Provider */

const PRICES = { input: "Input", cached: "Cached input", cache_write: "Written to the cache", output: "Output" };

/** @type {(wanted: string, upstreams: Dict[]) => string} */
function freeName(wanted, upstreams) {
  let name = wanted;
  for (let number = 2; upstreams.some((upstream) => upstream.name === name); number++) name = `${wanted}-${number}`;
  return name;
}

/** @type {(settings: Dict) => Dict} */
function toBody({ prices, api_key: key, ...rest }) {
  const fault = secretFault(key ?? "");
  if (fault) throw new Error(`That is not the key. ${fault}`);
  const given = Object.entries(prices ?? {}).filter(([, price]) => price !== null);
  const names = given.map(([name]) => name);
  if (names.length > 0 && !(names.includes("input") && names.includes("output"))) {
    throw new Error("Give the prices of both input and output, or none.");
  }
  return { ...rest, api_key: key || null, prices: given.length > 0 ? Object.fromEntries(given) : null };
}

/** @type {(at: import("../forms/binding.js").Binder) => HTMLElement} */
const sizeAndPrices = (at) =>
  folded("Context size and prices (optional)", () => [
    numberField("Context size, in tokens", at("context_tokens"), {
      min: 1,
      step: 1,
      hint: "Empty keeps a story to its preset's size or 65,536, within the provider's. Set it for Ollama, which drops in silence what does not fit.",
    }),
    note("With prices for a million tokens, each Session shows what it cost and what the cache saved."),
    fields(Object.entries(PRICES).map(([name, label]) => numberField(label, at(`prices.${name}`), { min: 0 }))),
  ]);

/** @type {(name: string, provider: Provider, stored: Dict, onSaved: () => unknown) => HTMLElement} */
function connectionFields(name, provider, stored, onSaved) {
  const { base_url = provider.baseUrl, dialect = provider.dialect, model, context_tokens, prices } = stored;
  const settings = { base_url, dialect, model, context_tokens, prices };
  let isChanged = false;
  const at = binder(settings, () => (isChanged = true));
  const route = path`upstreams/${name}`;
  const chooser = modelChooser(
    at("model"),
    async () => (await api(`${route}/models`, { json: toBody(settings) })).models,
  );
  const status = h("span", { class: "grow muted", role: "status" });
  const connect = async () => {
    if (!status.closest("form")?.reportValidity()) return;
    fill(status, "Asking the model for a word. This gives up after 20 seconds.");
    try {
      await api(route, { method: "PUT", json: toBody(settings) });
    } catch (error) {
      fill(status, h("span", { class: "error" }, `Not connected. ${sentence(/** @type {Error} */ (error).message)}`));
      return;
    }
    forgetChanges();
    await onSaved();
  };
  const keyAdvice = provider.isOwn ? "Only if it asks for one" : "";
  guardChanges(() => isChanged && status.isConnected);
  return stack(
    provider.isOwn &&
      textField("Address", at("base_url"), {
        type: "url",
        required: true,
        hint: "Its base URL, which usually ends in /v1.",
      }),
    textField(
      "API key",
      converted(at("api_key"), () => "", tidySecret),
      {
        type: "password",
        autocomplete: "off",
        required: !provider.isOwn && !stored.has_key,
        placeholder: stored.has_key ? "Unchanged" : keyAdvice,
        hint: "It is stored encrypted, is sent only to this provider, and is never shown again.",
        onchange: chooser.list,
      },
    ),
    chooser.element,
    sizeAndPrices(at),
    row(action("Test and save", connect, { class: "primary" }), status),
  );
}

/**
 * @param {Dict[]} upstreams All that there are.
 * @param {Dict | undefined} stored The one to change, if this is not a new one.
 * @param {() => unknown} onSaved
 */
export function providerForm(upstreams, stored, onSaved) {
  const form = h("form", { class: "stack narrow", onsubmit: (/** @type {Event} */ event) => event.preventDefault() });
  if (stored) {
    const known = PROVIDERS.find(({ baseUrl }) => baseUrl === stored.base_url);
    const provider = known ?? { name: stored.name, title: stored.name, baseUrl: stored.base_url, isOwn: true };
    fill(form, connectionFields(stored.name, provider, stored, onSaved));
    return form;
  }
  const rest = h("div");
  // The fields start afresh, so that one provider's key is never sent to another.
  const set = (/** @type {Provider | null} */ provider) =>
    fill(rest, provider && connectionFields(freeName(provider.name, upstreams), provider, {}, onSaved));
  const choices = PROVIDERS.map((provider) => /** @type {[unknown, string]} */ ([provider, provider.title]));
  fill(form, choiceField("Provider", { get: () => null, set }, [[null, "Choose one"], ...choices]), rest);
  return form;
}
