// The fields of a player's limits.

import { SlidersHorizontal } from "lucide-preact";
import { type Bound, Fields, member, NumberField, WordsField } from "../forms/index.ts";
import { t } from "../shell/index.ts";
import { Panel } from "../widgets/index.ts";
import { useCurrency } from "./money.ts";
import type { Limits } from "./queries.ts";

const WHOLE = { min: 0, step: 1 };

export function LimitsPanel({ limits }: { limits: Bound<Limits> }) {
  const currency = useCurrency();
  const unlimited = t("limits-none");

  /** An empty list would allow nothing, so an empty field is no limit. */
  function list(name: "profiles" | "upstreams" | "models") {
    const { value, onChange } = member(limits, name);
    return { value, onChange: (names: string[]) => onChange(names.length > 0 ? names : null) };
  }

  return (
    <Panel title={t("limits-title")} icon={SlidersHorizontal}>
      <Fields>
        <NumberField
          label={t("limits-tokens")}
          hint={t("limits-tokens-hint")}
          placeholder={unlimited}
          {...WHOLE}
          {...member(limits, "daily_tokens")}
        />
        <NumberField
          label={currency ? t("limits-cost-in", { currency }) : t("limits-cost")}
          hint={t("limits-cost-hint")}
          placeholder={unlimited}
          min={0}
          {...member(limits, "monthly_cost")}
        />
        <NumberField label={t("limits-uploads")} placeholder="200" {...WHOLE} {...member(limits, "upload_mib")} />
      </Fields>
      <Fields>
        <NumberField
          label={t("limits-concurrent")}
          placeholder={unlimited}
          {...WHOLE}
          {...member(limits, "concurrent")}
        />
        <NumberField
          label={t("limits-reply")}
          placeholder={unlimited}
          {...WHOLE}
          min={1}
          {...member(limits, "max_tokens")}
        />
      </Fields>
      <Fields>
        <WordsField
          label={t("limits-profiles")}
          hint={t("limits-profiles-hint")}
          placeholder={limits.value.profiles ? t("profile-none") : t("limits-all")}
          {...list("profiles")}
        />
        <WordsField
          label={t("limits-providers")}
          hint={t("limits-providers-hint")}
          placeholder={limits.value.upstreams ? t("profile-none") : t("limits-all")}
          {...list("upstreams")}
        />
      </Fields>
      <WordsField label={t("limits-models")} hint={t("limits-models-hint")} {...list("models")} />
    </Panel>
  );
}
