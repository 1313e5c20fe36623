// One library item: how to play it, what it holds, and what may be wrong with it.

import { Copy, Pencil, Plus, ScrollText, Trash2 } from "lucide-preact";
import { GiveButton } from "../players/gifts.tsx";
import { PlayButton } from "../profiles/play.tsx";
import { ConnectPanel } from "../setup/connect.tsx";
import { href, type PageProps, type Schemas, t } from "../shell/index.ts";
import { Button, Heading, LinkButton, Loaded, Panel } from "../widgets/index.ts";
import { CardText } from "./card-text.tsx";
import { Character } from "./character.tsx";
import { ContentsPanel } from "./contents.tsx";
import { copyItem } from "./copying.ts";
import { deleteItem } from "./deletion.tsx";
import { DownloadsPanel } from "./downloads.tsx";
import { GrantsPanel } from "./grants.tsx";
import { factLine, kindName, KINDS_WITH_GRANTS, sizeOf } from "./kinds.ts";
import { KindMark } from "./listing.tsx";
import { type ItemInFull, useItem } from "./queries.ts";
import { ChatsPanel, ProfilesPanel, ResumePanel, useProfileOf } from "./usage.tsx";
import { WarningsPanel } from "./warnings.tsx";
import "./item.css";

export function ItemPage({ id }: PageProps) {
  return (
    <Loaded query={useItem(id)}>
      {(item) =>
        "greetings" in item.details ? <CardPage card={item} details={item.details} /> : <OtherItemPage item={item} />
      }
    </Loaded>
  );
}

function CardPage({ card, details }: { card: ItemInFull; details: Schemas["CardDetails"] }) {
  return (
    <Loaded query={useProfileOf(card.id)}>
      {(profile) => (
        <>
          <Character card={card} details={details}>
            {profile ? (
              <PlayButton profile={profile} />
            ) : (
              <LinkButton kind="primary" icon={Plus} href={href`#/new-profile/${card.id}`}>
                {t("library-profile-to-play")}
              </LinkButton>
            )}
            <Actions item={card} />
          </Character>
          <div class="library-halves">
            <div class="stack">
              {profile && <ConnectPanel profile={profile} />}
              {profile && <ChatsPanel profile={profile} />}
              <ProfilesPanel item={card} />
            </div>
            <div class="stack">
              <ContentsPanel item={card} />
              <GrantsPanel item={card} />
              <DownloadsPanel item={card} />
            </div>
          </div>
        </>
      )}
    </Loaded>
  );
}

function OtherItemPage({ item }: { item: ItemInFull }) {
  const { id, kind, details } = item;
  const character = "character" in details && details.character;
  return (
    <>
      <Heading
        title={item.name}
        about={factLine(kindName(kind), character, sizeOf(item), id, item.shared && t("library-shared-by-host"))}
        back={{ href: href`#/library?tab=${kind}`, label: t("library-title") }}
        picture={<KindMark kind={kind} />}
      >
        {(kind === "chat" || kind === "persona") && <GiveButton item={id} />}
        <Actions item={item} />
      </Heading>
      <WarningsPanel item={item} />
      <div class="library-halves">
        <div class="stack">
          {kind === "chat" && <ResumePanel chat={item} />}
          {"description" in details && details.description.trim() && (
            <Panel title={t("library-description")} icon={ScrollText}>
              <CardText text={details.description} />
            </Panel>
          )}
          <ContentsPanel item={item} />
        </div>
        <div class="stack">
          {kind !== "chat" && <ProfilesPanel item={item} />}
          {KINDS_WITH_GRANTS.includes(kind) && <GrantsPanel item={item} />}
          <DownloadsPanel item={item} />
        </div>
      </div>
    </>
  );
}

function Actions({ item }: { item: ItemInFull }) {
  if (item.shared) {
    return (
      <Button icon={Copy} onClick={() => copyItem(item)}>
        {t("library-copy")}
      </Button>
    );
  }
  return (
    <>
      {item.kind !== "chat" && (
        <LinkButton icon={Pencil} href={href`#/edit/${item.id}`}>
          {t("library-edit")}
        </LinkButton>
      )}
      <Button kind="danger" icon={Trash2} onClick={() => deleteItem(item)}>
        {t("library-delete")}
      </Button>
    </>
  );
}
