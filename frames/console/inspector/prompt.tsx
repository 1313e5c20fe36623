// A prompt, piece by piece.

import { type Schemas, t } from "../shell/index.ts";
import { LongList, ScrollBox } from "../widgets/index.ts";
import type { PieceNamer } from "./pieces.ts";

const ZONES = ["prefix", "history", "tail"] as const;

interface PromptProps {
  prompt: Schemas["InspectedMessage"][];
  nameOf: PieceNamer;
  /** The piece to mark as the first that the cache did not hold. */
  breaker?: string | null;
}

export function PromptView({ prompt, nameOf, breaker }: PromptProps) {
  const firstUncached = prompt.flatMap(({ parts }) => parts).find(({ piece }) => piece === breaker);

  function drawPart(part: Schemas["PromptPart"], index: number, parts: Schemas["PromptPart"][]) {
    const { piece, zone, text } = part;
    const isNamed = !piece.startsWith("message:") && piece !== parts[index - 1]?.piece;
    return (
      <div key={index} class={`prompt-part zone-${zone} ${part === firstUncached ? "breaker" : ""}`}>
        {part === firstUncached && <small class="cache-end">{t("inspector-cache-ended")}</small>}
        {isNamed && <small>{nameOf(piece)}</small>}
        <p>{text}</p>
      </div>
    );
  }

  return (
    <div>
      <ul class="zone-key">
        {ZONES.map((zone) => (
          <li key={zone} class={`zone-${zone}`}>
            {t(`inspector-zone-${zone}`)}
          </li>
        ))}
      </ul>
      <ScrollBox label={t("inspector-prompt")}>
        <LongList items={prompt} class="prompt">
          {({ role, parts }, index) => (
            <div key={index} class="prompt-message">
              <h3>{t(`inspector-role-${role}`)}</h3>
              {parts.map(drawPart)}
            </div>
          )}
        </LongList>
      </ScrollBox>
    </div>
  );
}
