// The form that asks for the admin token, or for a player's key.

import { h } from "../../common/dom.js";
import { labelled } from "../forms/fields.js";
import { panel } from "../widgets/layout.js";
import { isPlayer } from "./role.js";
import { secretFault, token } from "./token.js";

const ADVICE =
  "Open the link that the proxy printed when it started, or paste the token from the file admin-token in its data " +
  "folder. If the config sets a token, use that one, without its quotes.";

/** @type {(onEntered: () => void) => HTMLElement} */
export function signIn(onEntered) {
  const input = h("input", { type: "password", required: true, autofocus: true, autocomplete: "off" });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    token.set(input.value);
    onEntered();
  };
  const refusal = `That ${isPlayer ? "key" : "token"} was not accepted. ${secretFault(token.get()) ?? ""}`;
  return panel(
    "Sign in",
    h(
      "form",
      { class: "stack narrow", onsubmit },
      token.get() && h("p", { class: "error", role: "alert" }, refusal),
      isPlayer
        ? labelled("Your key", input, "The one that the host gave you, which your chat client uses too.")
        : labelled("Admin token", input, ADVICE),
      h("div", {}, h("button", { class: "primary" }, "Sign in")),
    ),
  );
}
