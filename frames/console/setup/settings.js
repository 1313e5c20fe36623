// The fields of the provider form that most hosts leave alone.

import { orElse } from "../forms/binding.js";
import { jsonField } from "../forms/code.js";
import { choiceField, fields, numberField, textField, wordsField } from "../forms/fields.js";
import { note } from "../widgets/layout.js";
import { headersField } from "./headers.js";

/** @typedef {import("../forms/binding.js").Binder} Binder */

const PRICES = { input: "Input", cached: "Cached input", cache_write: "Written to the cache", output: "Output" };

/** @type {(at: Binder, example: string) => HTMLElement[]} Where the provider is, and what it speaks. */
export const addressFields = (at, example) => [
  textField("Address", at("base_url"), {
    type: "url",
    required: true,
    placeholder: example,
    hint: "Its base URL, which usually ends in /v1. A saved key is not sent to another host.",
  }),
  choiceField("It speaks", at("dialect"), [
    [null, "What is usual at this address"],
    ["openai", "OpenAI's Chat Completions"],
    ["anthropic", "Anthropic's Messages"],
    ["gemini", "Gemini's generateContent"],
  ]),
];

/** @type {(at: Binder) => HTMLElement[]} */
export const sizeAndPriceFields = (at) => [
  numberField("Context size, in tokens", at("context_tokens"), {
    min: 1,
    step: 1,
    hint: "Empty keeps a story to its preset's size or 65,536, within the provider's. Set it for Ollama, which drops in silence what does not fit.",
  }),
  note(
    "With prices for a million tokens, each Session shows what it cost and what the cache saved. A player with a limit on cost can use only a provider that has them. If it is free, enter 0.",
  ),
  fields(Object.entries(PRICES).map(([name, label]) => numberField(label, at(`prices.${name}`), { min: 0 }))),
];

/** @type {(at: Binder, otherNames: string[]) => HTMLElement} */
export const failureFields = (at, otherNames) =>
  fields(
    numberField("Retries", at("retries"), { min: 0, max: 10, step: 1, placeholder: "0" }),
    choiceField("If it fails, ask", at("fallback"), [
      [null, "No other provider"],
      ...otherNames.map((name) => /** @type {[unknown, string]} */ ([name, name])),
    ]),
    numberField("Longest wait, in seconds", at("timeout_seconds"), { min: 1, step: 1, placeholder: "600" }),
  );

/** @type {(at: Binder) => HTMLElement} */
export const promptFields = (at) =>
  fields(
    choiceField("Shape of the prompt", at("shape"), [
      ["strict", "Strict: roles take turns"],
      ["verbatim", "Verbatim: as assembled"],
    ]),
    choiceField("Cache marks", at("cache_marks"), [
      ["auto", "What the model needs"],
      ["none", "None"],
      ["anthropic", "Anthropic's"],
      ["openai", "OpenAI's"],
    ]),
    choiceField("Claude keeps its cache for", at("cache_ttl"), [
      ["5m", "5 minutes"],
      ["1h", "1 hour"],
    ]),
  );

/** @type {(at: Binder, headerNames: string[]) => HTMLElement[]} What is taken from, and added to, every request. */
export const requestFields = (at, headerNames) => [
  wordsField("Fields to drop", at("drop_fields"), {
    autocapitalize: "off",
    hint: "With commas between them, as in: seed, generationConfig.topK",
  }),
  jsonField("Fields to add", orElse(at("extra_body"), {}), 'JSON, as in {"thinking": {"type": "disabled"}}'),
  headersField(headerNames, at("headers")),
];
