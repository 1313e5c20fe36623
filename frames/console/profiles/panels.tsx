// All of a profile's settings.

import { AdvancedPanel } from "./advanced.tsx";
import { ContentPanel, PersonaPanel } from "./content.tsx";
import { GamePanel } from "./game.tsx";
import { GroupPanel } from "./group.tsx";
import type { Sheet } from "./setting.tsx";
import { MemoryPanel, ModelPanel, RepliesPanel } from "./settings.tsx";

export function SettingsPanels({ sheet }: { sheet: Sheet }) {
  return (
    <>
      {sheet.subject === "group" && <GroupPanel sheet={sheet} />}
      <ContentPanel sheet={sheet} />
      <PersonaPanel sheet={sheet} />
      <ModelPanel sheet={sheet} />
      <RepliesPanel sheet={sheet} />
      <GamePanel sheet={sheet} />
      <MemoryPanel sheet={sheet} />
      <AdvancedPanel sheet={sheet} />
    </>
  );
}
