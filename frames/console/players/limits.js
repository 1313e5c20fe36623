// A player's limits: the form that sets them, and how much of each is used.

import { h } from "../../common/dom.js";
import { binder, converted } from "../forms/binding.js";
import { fields, numberField, wordsField } from "../forms/fields.js";
import { money } from "../widgets/format.js";
import { note, panel, table } from "../widgets/layout.js";

/** @typedef {import("../shell/api.js").Dict} Dict */

const MIB = 1 << 20;

/** @type {(limits: Dict, onChange: () => void) => HTMLElement} Edits `limits` in place. */
export function limitsPanel(limits, onChange) {
  const at = binder(limits, onChange);
  const list = (/** @type {string} */ name) =>
    converted(
      at(name),
      (names) => names,
      (names) => (names.length > 0 ? names : null),
    );
  const whole = { min: 0, step: 1 };
  return panel(
    "Limits",
    note("An empty field is no limit, unless it says otherwise. Days and months begin at 00:00 UTC."),
    fields(
      numberField("Tokens a day", at("daily_tokens"), { ...whole, hint: "Sent and written together." }),
      numberField("Cost a month", at("monthly_cost"), {
        min: 0,
        hint: "At the providers' prices. One that has none is refused; give a free one prices of 0.",
      }),
      numberField("Replies at a time", at("concurrent"), whole),
      numberField("Tokens in one reply", at("max_tokens"), { ...whole, min: 1 }),
      numberField("Uploads, in MiB", at("upload_mib"), { ...whole, hint: "200 if empty." }),
    ),
    wordsField("Only these profiles", list("profiles"), { hint: "Names, with commas between them." }),
    wordsField("Only these providers", list("upstreams"), { hint: "It binds fallbacks and memory too." }),
    wordsField("Other models that they may call", list("models"), {
      hint: "Each as PROVIDER/MODEL. If empty, they have only the models that your providers and profiles name.",
    }),
  );
}

/** @type {(player: Dict) => HTMLElement} */
export function usagePanel({ usage, limits, upload_quota: quota }) {
  /** @type {(title: string, used: number, limit: number | null, format: (amount: number) => string) => import("../../common/dom.js").Child[]} */
  const line = (title, used, limit, format) => [
    title,
    limit === null ? `${format(used)}, with no limit` : `${format(used)} of ${format(limit)}`,
    limit !== null && h("meter", { value: limit > 0 ? used / limit : 1, high: 0.9, optimum: 0, ariaLabel: title }),
  ];
  return panel(
    "Used so far",
    table([
      line("Tokens today", usage.daily_tokens, limits.daily_tokens, (tokens) => tokens.toLocaleString()),
      line("Cost this month", usage.monthly_cost, limits.monthly_cost, money),
      line("Uploads", usage.upload_bytes, quota, (bytes) => `${(bytes / MIB).toFixed(1)} MiB`),
    ]),
  );
}
