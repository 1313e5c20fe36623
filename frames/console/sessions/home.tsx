// The home page: the stories, and searching them.

import "./home.css";
import { BookHeart, Library, Play, Plus, SearchX } from "lucide-preact";
import { ConnectPanel } from "../setup/connect.tsx";
import { api, bodyOf, href, isPlayer, type PageProps, t, useParam } from "../shell/index.ts";
import {
  Badge,
  EmptyState,
  formatAgo,
  formatTime,
  Heading,
  LinkButton,
  matches,
  PagedList,
  SearchBox,
  useSettled,
} from "../widgets/index.ts";
import { castOf, CastPicture, titleOf } from "./cast.tsx";
import { Marked } from "./marked.tsx";
import { plainText } from "./plain-text.ts";
import type { ListedSession } from "./queries.ts";

/** `id` names a profile, whose stories alone are listed. */
export function HomePage({ id: profile }: PageProps) {
  const [typed, setTyped] = useParam("q");
  const q = useSettled(typed).trim();

  async function load(page: { offset: number; limit: number }, signal: AbortSignal) {
    return (await bodyOf(api.GET("/sessions", { params: { query: { q, profile, ...page } }, signal }))).data;
  }

  const nothingFound = (
    <EmptyState icon={SearchX} title={t("home-nothing-found")} advice={t("home-nothing-found-advice")} />
  );
  return (
    <>
      <Heading
        title={profile ? t("home-title-of", { profile }) : t("home-title")}
        back={profile ? { href: "#/", label: t("home-all") } : undefined}
      >
        <div class="home-tools">
          <SearchBox label={t("home-search")} value={typed} onChange={setTyped} />
          <LinkButton href="#/library" icon={Plus}>
            {t("home-new")}
          </LinkButton>
        </div>
      </Heading>
      <PagedList
        queryKey={["sessions", profile, q]}
        load={load}
        class="tiles home-stories"
        empty={q ? nothingFound : <NoStories profile={profile} />}
        // A search reads every story, which is too much to repeat every few seconds.
        isFollowed={!q}
      >
        {(story, index) => <StoryTile key={story.id} story={story} search={q} isLatest={index === 0 && !q} />}
      </PagedList>
    </>
  );
}

function NoStories({ profile }: { profile: string }) {
  return (
    <div class="stack home-welcome">
      <EmptyState icon={BookHeart} title={t("home-empty")} advice={t("home-empty-advice")}>
        <LinkButton href="#/library" kind="primary" icon={Library}>
          {t("home-choose-character")}
        </LinkButton>
      </EmptyState>
      <ConnectPanel profile={profile} />
    </div>
  );
}

interface TileProps {
  story: ListedSession;
  search: string;
  isLatest: boolean;
}

function StoryTile({ story, search, isLatest }: TileProps) {
  const { id, title, profile, player, preview, found, used_ms: used } = story;
  const address = found ? href`#/sessions/${id}?message=${found.node}&q=${search}` : href`#/sessions/${id}`;
  const excerpt = found ? found.before + found.match + found.after : plainText(preview);
  // A profile's name mostly repeats the character's, so it shows only where the search may have found it.
  const isProfileFound = search.split(/\s+/).some((word) => word && matches(word, [profile]));
  const names = [title && castOf(story), isProfileFound && profile].filter(Boolean);
  return (
    <article class={isLatest ? "home-story latest" : "home-story"}>
      <CastPicture story={story} />
      <div class="home-story-words">
        <h2 class="clamp">
          <a href={address}>
            <Marked text={titleOf(story)} search={search} />
          </a>
        </h2>
        <p class="muted clip">
          <time dateTime={new Date(used).toISOString()} title={formatTime(used)}>
            {formatAgo(used)}
          </time>
          <Marked text={names.map((name) => ` · ${name}`).join("")} search={search} />
        </p>
        <p class="home-excerpt clamp">
          <Marked text={excerpt} search={search} />
        </p>
        <div class="row">
          <LinkButton
            href={story.stage_url}
            target="_blank"
            rel="noreferrer"
            kind={isLatest ? "primary" : undefined}
            icon={Play}
            aria-label={t("home-continue-named", { title: titleOf(story) })}
          >
            {t("session-continue")}
          </LinkButton>
          {player && !isPlayer && (
            <Badge tone="accent">
              <Marked text={player} search={search} />
            </Badge>
          )}
        </div>
      </div>
    </article>
  );
}
