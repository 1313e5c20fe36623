// The form that connects a provider.

import { fill, h } from "../../common/dom.js";
import { binder, converted } from "../forms/binding.js";
import { choiceField, textField } from "../forms/fields.js";
import { api, listOf, path } from "../shell/api.js";
import { secretFault, tidySecret } from "../shell/token.js";
import { forgetChanges, guardChanges } from "../shell/unsaved.js";
import { action } from "../widgets/buttons.js";
import { sentence } from "../widgets/format.js";
import { folded, row, stack } from "../widgets/layout.js";
import { modelChooser } from "./models.js";
import { addressFields, failureFields, promptFields, requestFields, sizeAndPriceFields } from "./settings.js";

/** @typedef {import("../shell/api.js").Dict} Dict */

/**
 * @typedef {object} Provider One that the proxy knows by name.
 * @property {string} id
 * @property {string} name
 * @property {string} base_url An example, unless it is shared.
 * @property {string} [dialect]
 * @property {"shared" | "dedicated" | "local"} hosting
 */

/** @type {Provider} */
const CUSTOM = { id: "custom", name: "Another, at any address", base_url: "", hosting: "local" };

/** @type {(wanted: string, upstreams: Dict[]) => string} */
function freeName(wanted, upstreams) {
  let name = wanted;
  for (let number = 2; upstreams.some((upstream) => upstream.name === name); number++) name = `${wanted}-${number}`;
  return name;
}

/** @type {(settings: Dict) => Dict} The API keeps the saved value of each key that is not sent. */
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

/** @type {(provider: Provider, stored: Dict | undefined) => Dict} What the form sends if nothing is changed. */
function firstSettings(provider, stored) {
  if (stored) return { prices: { ...stored.prices } };
  return { base_url: provider.hosting === "dedicated" ? "" : provider.base_url, dialect: provider.dialect };
}

/** @type {(provider: Provider, upstreams: Dict[], stored: Dict | undefined, onSaved: () => unknown) => HTMLElement} */
function connectionFields(provider, upstreams, stored, onSaved) {
  const name = stored?.name ?? freeName(provider.id, upstreams);
  const settings = firstSettings(provider, stored);
  let isChanged = false;
  const changeAt = binder(settings, () => (isChanged = true));
  /** @type {import("../forms/binding.js").Binder} */
  const at = (key) => converted(changeAt(key), (changed) => changed ?? stored?.[key]);
  const route = path`upstreams/${name}`;
  const chooser = modelChooser(
    at("model"),
    async () => (await api(`${route}/models`, { json: toBody(settings) })).models,
  );
  const status = h("span", { class: "grow muted", role: "status" });
  const connect = async () => {
    const form = status.closest("form");
    if (!form?.reportValidity()) return;
    fill(status, "Asking the model for a word. This gives up after 20 seconds.");
    try {
      const fault = form.querySelector(".blocks-saving")?.textContent;
      if (fault) throw new Error(`Mend the fields to add, under More settings. ${fault}`);
      await api(route, { method: "PUT", json: toBody(settings) });
    } catch (error) {
      fill(status, h("span", { class: "error" }, `Not saved. ${sentence(/** @type {Error} */ (error).message)}`));
      return;
    }
    forgetChanges();
    await onSaved();
  };
  const hasUsualAddress = provider.hosting === "shared";
  const needsKey = provider.hosting !== "local";
  const keyAdvice = needsKey ? "" : "Only if it asks for one";
  const otherNames = upstreams.map((upstream) => upstream.name).filter((other) => other !== name);
  guardChanges(() => isChanged && status.isConnected);
  return stack(
    !hasUsualAddress && addressFields(at, provider.base_url),
    textField(
      "API key",
      converted(at("api_key"), () => "", tidySecret),
      {
        type: "password",
        autocomplete: "off",
        required: needsKey && !stored?.has_key,
        placeholder: stored?.has_key ? "Unchanged" : keyAdvice,
        hint: "It is stored encrypted, is sent only to this provider, and is never shown again.",
        onchange: chooser.list,
      },
    ),
    chooser.element,
    folded("Context size and prices (optional)", () => sizeAndPriceFields(at)),
    folded("More settings", () => [
      ...(hasUsualAddress ? addressFields(at, provider.base_url) : []),
      failureFields(at, otherNames),
      promptFields(at),
      ...requestFields(at, stored?.header_names ?? []),
    ]),
    row(action("Test and save", connect, { class: "primary" }), status),
  );
}

/** @type {(event: Event) => void} A browser cannot point at a wrong field while its section is folded. */
function unfoldInvalid({ target }) {
  /** @type {Element} */ (target).closest("details")?.setAttribute("open", "");
}

/**
 * @param {Dict[]} upstreams All that there are.
 * @param {Dict | undefined} stored The one to change, if this is not a new one.
 * @param {() => unknown} onSaved
 */
export async function providerForm(upstreams, stored, onSaved) {
  const known = /** @type {Provider[]} */ (await listOf("providers"));
  const form = h("form", { class: "stack narrow", onsubmit: (/** @type {Event} */ event) => event.preventDefault() });
  form.addEventListener("invalid", unfoldInvalid, { capture: true });
  if (stored) {
    const provider = known.find(({ base_url: address }) => address === stored.base_url) ?? CUSTOM;
    fill(form, connectionFields(provider, upstreams, stored, onSaved));
    return form;
  }
  const rest = h("div");
  // The fields start afresh, so that one provider's key is never sent to another.
  const set = (/** @type {Provider | null} */ provider) =>
    fill(rest, provider && connectionFields(provider, upstreams, undefined, onSaved));
  const choices = [...known, CUSTOM].map((provider) => /** @type {[unknown, string]} */ ([provider, provider.name]));
  fill(form, choiceField("Provider", { get: () => null, set }, [[null, "Choose one"], ...choices]), rest);
  return form;
}
