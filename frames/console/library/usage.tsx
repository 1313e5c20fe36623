// Where an item plays: its profiles, and the chats that came with it.

import { useQuery } from "@tanstack/preact-query";
import { Layers, MessagesSquare, Play, Plus } from "lucide-preact";
import { api, bodyOf, href, isPlayer, t } from "../shell/index.ts";
import { CopyBox, LinkButton, LongList, PagedList, Panel, ScrollBox } from "../widgets/index.ts";
import { ItemLine } from "./listing.tsx";
import { type Item, type ItemInFull, pagedItems } from "./queries.ts";

/** Finds the profile that plays a card: the one of its name, unless that now plays another. It is null if none does. */
export function useProfileOf(card: string) {
  async function find() {
    const { data } = await bodyOf(api.GET("/profiles", { params: { query: { card } } }));
    const names = data.filter((profile) => profile.card === card).map(({ name }) => name);
    return names.includes(card) ? card : (names.at(0) ?? null);
  }
  return useQuery({ queryKey: ["profile-of", card], queryFn: find });
}

export function ProfilesPanel({ item: { id, kind, profiles } }: { item: ItemInFull }) {
  const advice = t(isPlayer ? "library-profiles-advice-player" : "library-profiles-advice");
  return (
    <Panel
      title={t("library-profiles", { count: profiles.length })}
      icon={Layers}
      about={kind === "card" ? t("library-profiles-advice-card") : advice}
    >
      <LongList items={profiles} class="library-tags">
        {(name) => (
          <a key={name} href={href`#/profiles/${name}`}>
            {name}
          </a>
        )}
      </LongList>
      {kind === "card" ? (
        <div class="row">
          <LinkButton icon={Plus} href={href`#/new-profile/${id}`}>
            {t("library-new-profile")}
          </LinkButton>
        </div>
      ) : (
        <div class="row">
          <LinkButton href="#/profiles">{t("library-open-profiles")}</LinkButton>
          {!isPlayer && <LinkButton href="#/defaults">{t("library-open-defaults")}</LinkButton>}
        </div>
      )}
    </Panel>
  );
}

/** It is drawn only if the profile has imported chats. */
export function ChatsPanel({ profile }: { profile: string }) {
  const filter = { kind: "chat", profile } as const;
  const counted = useQuery({
    queryKey: ["chat-count", profile],
    queryFn: () => bodyOf(api.GET("/library", { params: { query: { ...filter, limit: 0 } } })),
  });
  if (!counted.data?.total) return null;
  return (
    <Panel title={t("library-chats")} icon={MessagesSquare}>
      <ScrollBox>
        <PagedList {...pagedItems(filter)}>{(chat) => <ItemLine key={chat.id} item={chat} />}</PagedList>
      </ScrollBox>
    </Panel>
  );
}

export function ResumePanel({ chat: { id, profile } }: { chat: Item }) {
  return (
    <Panel
      title={t("library-resume")}
      icon={Play}
      about={t(profile ? "library-resume-advice" : "library-resume-advice-any")}
    >
      {profile && <CopyBox label={t("library-model")} value={profile} />}
      <CopyBox label={t("library-command")} value={`/rp resume ${id}`} />
    </Panel>
  );
}
