// The headers that a provider is sent. Their values are secrets, so a saved one is known only by its name.

import { h } from "../../common/dom.js";
import { binder, converted } from "../forms/binding.js";
import { fieldGroup, fields, textField } from "../forms/fields.js";
import { tidySecret } from "../shell/token.js";
import { action } from "../widgets/buttons.js";
import { row, stack } from "../widgets/layout.js";

/** @typedef {{name: string, value: string}} Header An empty value keeps the one that is saved. */

/** @type {(savedNames: string[], headers: Header[]) => Record<string, string | null>} As the API takes them. */
function changesOf(savedNames, headers) {
  const removed = savedNames.filter((saved) => headers.every(({ name }) => name !== saved));
  const given = headers.filter(({ value }) => value !== "");
  return Object.fromEntries([
    ...removed.map((name) => [name, null]),
    ...given.map(({ name, value }) => [name.trim().toLowerCase(), value]),
  ]);
}

/** @type {(savedNames: string[], binding: import("../forms/binding.js").Binding) => HTMLElement} */
export function headersField(savedNames, binding) {
  /** @type {Set<Header>} */
  const headers = new Set();
  const report = () => binding.set(changesOf(savedNames, [...headers]));

  /** @type {(savedName?: string) => HTMLElement} */
  function headerRow(savedName) {
    const header = { name: savedName ?? "", value: "" };
    const isSaved = savedName !== undefined;
    const at = binder(header, report);
    const remove = () => {
      headers.delete(header);
      element.remove();
      addButton.focus();
      report();
    };
    const element = h(
      "div",
      { class: "field" },
      fields(
        textField("Header", at("name"), { required: true, readOnly: isSaved, autocapitalize: "off" }),
        textField(
          "Its value",
          converted(at("value"), () => "", tidySecret),
          { type: "password", autocomplete: "off", required: !isSaved, placeholder: isSaved ? "Unchanged" : "" },
        ),
      ),
      row(action("Remove this header", remove)),
    );
    headers.add(header);
    return element;
  }

  const rows = stack(savedNames.map((name) => headerRow(name)));
  const addButton = action("Add a header", () => rows.appendChild(headerRow()).querySelector("input")?.focus());
  return fieldGroup("Headers", [rows, row(addButton)], "Their values are stored encrypted, and never shown again.");
}
