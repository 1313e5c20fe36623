// The settings that make a game of any card: the tracker, and suggested lines.

import { Swords } from "lucide-preact";
import { type Bound, ChoiceField, Fields } from "../forms/index.ts";
import { type Schemas, t } from "../shell/index.ts";
import { Panel } from "../widgets/index.ts";
import { Choice, JsonObjectField } from "./controls.tsx";
import { bind, Setting, type Sheet } from "./setting.tsx";

type Tracker = Schemas["Tracker"];

const TRACKERS = ["off", "scene", "adventure", "card", "own"] as const;
const CHOICE_COUNTS = [0, 2, 3, 4, 5];
/** What a sheet of the player's own begins as. */
const EXAMPLE = {
  type: "object",
  properties: {
    gold: { type: "integer", minimum: 0, default: 10, description: "The coins that {{user}} carries." },
    mood: { type: "string", enum: ["calm", "tense", "afraid"], default: "calm" },
  },
};

export function GamePanel({ sheet }: { sheet: Sheet }) {
  const tracker = bind(sheet, "tracker");
  const counts = CHOICE_COUNTS.map((count) => [count, t("setting-choices-count", { count })] as const);
  return (
    <Panel title={t("setting-game")} about={t("setting-game-about")} icon={Swords}>
      <Fields>
        <Setting sheet={sheet} name="tracker">
          {(bound) => <TrackerKind {...bound} />}
        </Setting>
        <Choice
          sheet={sheet}
          name="choices"
          label={t("setting-choices")}
          hint={t("setting-choices-hint")}
          choices={counts}
        />
      </Fields>
      {typeof tracker.value !== "string" && (
        <JsonObjectField
          sheet={sheet}
          label={t("setting-tracker-schema")}
          hint={t("setting-tracker-schema-hint")}
          {...tracker}
        />
      )}
    </Panel>
  );
}

function TrackerKind({ value, onChange }: Bound<Tracker>) {
  return (
    <ChoiceField<(typeof TRACKERS)[number]>
      label={t("setting-tracker")}
      hint={t("setting-tracker-hint")}
      choices={TRACKERS.map((kind) => [kind, t(`setting-tracker-is-${kind}`)])}
      value={typeof value === "string" ? value : "own"}
      onChange={(kind) => onChange(kind === "own" ? EXAMPLE : kind)}
    />
  );
}
