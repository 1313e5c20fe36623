// The settings that make a game of any card: the tracker, and suggested lines.

import { Swords } from "lucide-preact";
import { type Bound, ChoiceField, Fields, JsonField, TextAreaField } from "../forms/index.ts";
import { type Schemas, t } from "../shell/index.ts";
import { Panel } from "../widgets/index.ts";
import { Choice } from "./controls.tsx";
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
  const counts = CHOICE_COUNTS.map((count) => [count, t("setting-choices-count", { count })] as const);
  return (
    <Panel title={t("setting-game")} about={t("setting-game-about")} icon={Swords}>
      <Fields>
        <Setting sheet={sheet} name="tracker">
          {(tracker) => <TrackerKind {...tracker} />}
        </Setting>
        <Choice
          sheet={sheet}
          name="choices"
          label={t("setting-choices")}
          hint={t("setting-choices-hint")}
          choices={counts}
        />
      </Fields>
      <OwnSheet {...bind(sheet, "tracker")} isReadOnly={Boolean(sheet.player)} />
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

function OwnSheet({ value, onChange, isReadOnly }: Bound<Tracker> & { isReadOnly: boolean }) {
  if (typeof value === "string") return null;
  const words = { label: t("setting-tracker-schema"), hint: t("setting-tracker-schema-hint") };
  if (isReadOnly) return <TextAreaField {...words} value={JSON.stringify(value, null, 2)} onChange={() => {}} />;
  // The proxy refuses a list, and says so.
  return <JsonField {...words} value={value} onChange={(json) => onChange(json as Tracker)} />;
}
