// A profile in a list.

import { Portrait } from "../library/portrait.tsx";
import { type Schemas, t } from "../shell/index.ts";
import { Badge, Picture } from "../widgets/index.ts";
import { profileAddress } from "./address.ts";
import { FACE_WIDTH } from "./items.tsx";
import { PlayButton } from "./play.tsx";

interface Props {
  profile: Schemas["ListedProfile"];
  /** Whose it is, if the admin is looking at another's. */
  player?: string;
}

const MOST_FACES = 3;

/** The portrait of its card, or of a group's first members. */
function Faces({ profile: { name, items }, player }: Props) {
  const cards = items?.cards ?? [];
  if (cards.length === 0) return <Picture name={name} shape="square" />;
  return (
    <span class="profile-faces">
      {cards.slice(0, MOST_FACES).map((card) => (
        <Portrait key={card.id} item={card} width={FACE_WIDTH} player={player} shape="square" />
      ))}
    </span>
  );
}

export function ProfileLine({ profile, player }: Props) {
  const { name, items, members, books, persona, shared } = profile;
  const facts = [
    members.length > 0 && t("profile-fact-group", { count: members.length }),
    items?.cards.map((card) => card.name).join(t("profile-fact-comma")) || t("profile-fact-no-card"),
    items?.preset && t("profile-fact-preset", { preset: items.preset.name }),
    books.length > 0 && t("profile-fact-books", { count: books.length }),
    persona.name && t("profile-fact-persona", { name: persona.name }),
  ];
  return (
    <div class="line profile-line">
      <a href={profileAddress(name, player)}>
        <Faces profile={profile} player={player} />
        <span class="grow">
          <span class="row">
            <strong class="clip">{name}</strong>
            {shared && <Badge>{t("profile-fact-shared")}</Badge>}
          </span>
          <span class="muted clip">{facts.filter(Boolean).join(" · ")}</span>
        </span>
      </a>
      {!player && <PlayButton profile={name} isInList />}
    </div>
  );
}
