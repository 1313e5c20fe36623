// The fields of the provider form that most hosts leave alone.

import {
  ChoiceField,
  FieldGroup,
  Fields,
  JsonField,
  member,
  NumberField,
  TextField,
  WordsField,
} from "../forms/index.ts";
import { t } from "../shell/index.ts";
import { type FieldOf, PRICE_KINDS } from "./changes.ts";
import { HeadersField } from "./headers.tsx";

/** Where the provider is, and what it speaks. */
export function AddressFields({ field, example }: { field: FieldOf; example: string }) {
  return (
    <>
      <TextField
        label={t("setup-address")}
        hint={t("setup-address-hint")}
        type="url"
        required
        placeholder={example}
        {...field("base_url")}
      />
      <ChoiceField
        label={t("setup-dialect")}
        choices={[
          [null, t("setup-dialect-usual")],
          ["openai", "OpenAI Chat Completions"],
          ["anthropic", "Anthropic Messages"],
          ["gemini", "Gemini generateContent"],
        ]}
        {...field("dialect")}
      />
    </>
  );
}

export function SizeAndPriceFields({ field }: { field: FieldOf }) {
  const { value, onChange } = field("prices");
  const prices = { value: value ?? {}, onChange };
  return (
    <>
      <NumberField
        label={t("setup-context")}
        hint={t("setup-context-hint")}
        min={1}
        step={1}
        {...field("context_tokens")}
      />
      <FieldGroup label={t("setup-prices")} hint={t("setup-prices-hint")}>
        <Fields>
          {PRICE_KINDS.map((kind) => (
            <NumberField key={kind} label={t(`setup-price-${kind}`)} min={0} {...member(prices, kind)} />
          ))}
        </Fields>
      </FieldGroup>
    </>
  );
}

export function FailureFields({ field, otherNames }: { field: FieldOf; otherNames: string[] }) {
  return (
    <Fields>
      <NumberField label={t("setup-retries")} min={0} max={10} step={1} placeholder="0" {...field("retries")} />
      <NumberField label={t("setup-timeout")} min={1} step={1} placeholder="600" {...field("timeout_seconds")} />
      <ChoiceField
        label={t("setup-fallback")}
        choices={[[null, t("setup-no-fallback")], ...otherNames.map((name) => [name, name] as const)]}
        {...field("fallback")}
      />
    </Fields>
  );
}

export function PromptFields({ field }: { field: FieldOf }) {
  return (
    <Fields>
      <ChoiceField
        label={t("setup-shape")}
        choices={[
          ["strict", t("setup-shape-strict")],
          ["verbatim", t("setup-shape-verbatim")],
        ]}
        {...field("shape")}
      />
      <ChoiceField
        label={t("setup-marks")}
        choices={[
          ["auto", t("setup-marks-auto")],
          ["none", t("setup-marks-none")],
          ["anthropic", "Anthropic"],
          ["openai", "OpenAI"],
        ]}
        {...field("cache_marks")}
      />
      <ChoiceField
        label={t("setup-ttl")}
        choices={[
          ["auto", t("setup-ttl-auto")],
          ["5m", t("setup-ttl-minutes")],
          ["1h", t("setup-ttl-hour")],
        ]}
        {...field("cache_ttl")}
      />
    </Fields>
  );
}

/** What is taken from, and added to, every request. */
export function RequestFields({ field }: { field: FieldOf }) {
  return (
    <>
      <WordsField label={t("setup-drop")} hint={t("setup-drop-hint")} autocapitalize="off" {...field("drop_fields")} />
      <JsonField
        label={t("setup-extra")}
        hint={t("setup-extra-hint", { example: '{"thinking": {"type": "disabled"}}' })}
        {...field("extra_body")}
      />
      <HeadersField {...field("headers")} />
    </>
  );
}
