// The settings that most players want: the model, what replies show, and memory.

import { useQuery } from "@tanstack/preact-query";
import { Brain, Cpu, MessageSquareText } from "lucide-preact";
import { languageName } from "../../common/words.js";
import { Fields, NumberField } from "../forms/index.ts";
import { api, bodyOf, isPlayer, t } from "../shell/index.ts";
import { formatNumber, Notice, Panel } from "../widgets/index.ts";
import { Choice, Flag, ModelName } from "./controls.tsx";
import { Setting, type Sheet } from "./setting.tsx";

const PREVIEW = "preview";
const STATUSES = ["off", "changes", "full"] as const;
const RENDERS = ["auto", "text", "html", "embed"] as const;
const RECALL_SIZES = [500, 1500, 4000];

async function loadProviderNames(): Promise<string[]> {
  const { data } = isPlayer ? await bodyOf(api.GET("/me/upstreams")) : await bodyOf(api.GET("/upstreams"));
  return data.map(({ name }) => name);
}

export function ModelPanel({ sheet }: { sheet: Sheet }) {
  const { data: names = [], error } = useQuery({ queryKey: ["provider-names"], queryFn: loadProviderNames });
  const providers = names.map((name) => [name, name === PREVIEW ? t("setting-provider-preview") : name] as const);
  return (
    <Panel title={t("setting-model")} icon={Cpu}>
      {error && <Notice tone="danger">{error.message}</Notice>}
      <Fields>
        <Choice
          sheet={sheet}
          name="upstream"
          label={t("setting-provider")}
          choices={[[null, t("setting-provider-default")], ...providers]}
        />
        <ModelName sheet={sheet} name="model" label={t("setting-model")} placeholder={t("setting-model-usual")} />
      </Fields>
    </Panel>
  );
}

export function RepliesPanel({ sheet }: { sheet: Sheet }) {
  return (
    <Panel title={t("setting-replies")} icon={MessageSquareText}>
      <Fields>
        <Choice
          sheet={sheet}
          name="status"
          label={t("setting-status")}
          hint={t("setting-status-hint")}
          choices={STATUSES.map((status) => [status, t(`setting-status-is-${status}`)])}
        />
        <Choice
          sheet={sheet}
          name="render"
          label={t("setting-render")}
          hint={t("setting-render-hint")}
          choices={RENDERS.map((render) => [render, t(`setting-render-as-${render}`)])}
        />
        <Choice
          sheet={sheet}
          name="language"
          label={t("setting-language")}
          hint={t("setting-language-hint")}
          choices={[
            ["auto", t("setting-language-auto")],
            ["en", languageName("en")],
            ["zh", languageName("zh")],
          ]}
        />
      </Fields>
      <Fields>
        <Flag sheet={sheet} name="repair_updates" label={t("setting-repair")} hint={t("setting-repair-hint")} />
        <Flag sheet={sheet} name="marks" label={t("setting-marks")} hint={t("setting-marks-hint")} />
      </Fields>
    </Panel>
  );
}

export function MemoryPanel({ sheet }: { sheet: Sheet }) {
  const sizes = RECALL_SIZES.map((size) => [size, t("setting-recall-up-to", { tokens: formatNumber(size) })] as const);
  return (
    <Panel title={t("setting-memory")} icon={Brain}>
      <Fields>
        <Setting sheet={sheet} name="context_tokens">
          {(bound) => (
            <NumberField
              label={t("setting-context")}
              hint={t("setting-context-hint")}
              placeholder={t("setting-context-usual")}
              min={1}
              step={1}
              {...bound}
            />
          )}
        </Setting>
        <Choice
          sheet={sheet}
          name="memory.recall_tokens"
          label={t("setting-recall")}
          hint={t("setting-recall-hint")}
          choices={[[0, t("setting-recall-never")], ["auto", t("setting-recall-auto")], ...sizes]}
        />
      </Fields>
      <Flag sheet={sheet} name="memory.chronicle" label={t("setting-chronicle")} hint={t("setting-chronicle-hint")} />
      <Fields>
        <ModelName
          sheet={sheet}
          name="chores"
          label={t("setting-chores")}
          hint={t("setting-chores-hint")}
          placeholder={t("setting-chores-usual")}
        />
        <ModelName
          sheet={sheet}
          name="memory.embeddings"
          label={t("setting-embeddings")}
          hint={t("setting-embeddings-hint")}
          placeholder={t("profile-none")}
        />
      </Fields>
    </Panel>
  );
}
