// The top of a card's page: who the character is.

import { ChevronLeft, ChevronRight, Feather, MessageCircle, ScrollText } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { href, type Schemas, t } from "../shell/index.ts";
import { Heading, IconButton, Panel } from "../widgets/index.ts";
import { CardText } from "./card-text.tsx";
import { factLine } from "./kinds.ts";
import { Portrait } from "./portrait.tsx";
import type { ItemInFull } from "./queries.ts";
import { WarningsPanel } from "./warnings.tsx";

type Details = Schemas["CardDetails"];

const PORTRAIT_WIDTH = 800;
/** Where an MVU game draws its panel on the stage. */
const PANEL_PLACE = "<StatusPlaceHolderImpl/>";

interface CharacterProps {
  card: ItemInFull;
  details: Details;
  /** The page's buttons. */
  children: ComponentChildren;
}

export function Character({ card, details, children }: CharacterProps) {
  const { creator, version, creator_notes: notes, spoken_name: name } = details;
  const about = factLine(
    creator && t("library-by", { creator }),
    version && t("library-version", { version }),
    card.shared && t("library-shared-by-host"),
  );
  return (
    <div class="library-character" data-has-portrait={card.has_portrait || undefined}>
      <Portrait item={card} width={PORTRAIT_WIDTH} />
      <div class="stack">
        <Heading title={card.name} about={about} back={{ href: "#/library", label: t("library-title") }} />
        {card.tags.length > 0 && (
          <ul class="library-tags" aria-label={t("library-tags")}>
            {card.tags.map((tag, index) => (
              <li key={index}>
                <a href={href`#/library?q=${tag}`}>{tag}</a>
              </li>
            ))}
          </ul>
        )}
        <div class="row library-actions">{children}</div>
        <WarningsPanel item={card} />
        {notes.trim() && (
          <Panel title={t("library-creator-notes")} icon={Feather}>
            <CardText text={notes} character={name} />
          </Panel>
        )}
        <Description details={details} />
        <Greetings details={details} />
      </div>
    </div>
  );
}

function Description({ details }: { details: Details }) {
  const { description, personality, scenario, spoken_name: name } = details;
  if (!(description + personality + scenario).trim()) return null;
  const part = (title: string, text: string) =>
    text.trim() && (
      <div class="stack tight">
        <h3>{title}</h3>
        <CardText text={text} character={name} />
      </div>
    );
  return (
    <Panel title={t("library-description")} icon={ScrollText}>
      {description.trim() && <CardText text={description} character={name} />}
      {part(t("library-personality"), personality)}
      {part(t("library-scenario"), scenario)}
    </Panel>
  );
}

function Greetings({ details: { greetings, spoken_name: name } }: { details: Details }) {
  const [chosen, setChosen] = useState(0);
  const count = greetings.length;
  if (count === 0) return null;
  const index = Math.min(chosen, count - 1);
  const turn = (step: number) => setChosen((index + step + count) % count);
  const pager = count > 1 && (
    <>
      <IconButton icon={ChevronLeft} label={t("library-greeting-previous")} onClick={() => turn(-1)} />
      <span class="muted" role="status">
        {t("library-greeting-place", { number: index + 1, count })}
      </span>
      <IconButton icon={ChevronRight} label={t("library-greeting-next")} onClick={() => turn(1)} />
    </>
  );
  return (
    <Panel title={t("library-greetings", { count })} icon={MessageCircle} actions={pager}>
      <CardText key={index} text={greetings[index].replaceAll(PANEL_PLACE, "")} character={name} />
      {count > 1 && <p class="muted">{t("library-greeting-command", { command: `/rp start ${index + 1}` })}</p>}
    </Panel>
  );
}
