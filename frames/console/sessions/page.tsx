// One Session, which the page follows while it is played.

import { BookOpen, Brain, ScanSearch, SlidersHorizontal } from "lucide-preact";
import { profileAddress } from "../profiles/address.ts";
import { isPlayer, type PageProps, t } from "../shell/index.ts";
import { formatDate, Heading, Loaded, Tabs, useTab } from "../widgets/index.ts";
import { SessionActions } from "./actions.tsx";
import { castOf, CastPicture, titleOf } from "./cast.tsx";
import { MemoryTab } from "./memory.tsx";
import { type Session, useFollowedSession } from "./queries.ts";
import { StateTab } from "./state/tab.tsx";
import { StoryTab } from "./story/tab.tsx";
import { TurnsTab } from "./turns/tab.tsx";

const VIEWS = { story: StoryTab, state: StateTab, memory: MemoryTab, turns: TurnsTab };

export function SessionPage({ id }: PageProps) {
  return <Loaded query={useFollowedSession(id)}>{(session) => <SessionView session={session} />}</Loaded>;
}

function SessionView({ session }: { session: Session }) {
  const tabs = [
    { id: "story", title: t("session-tab-story"), icon: BookOpen },
    { id: "state", title: t("session-tab-state"), icon: SlidersHorizontal },
    { id: "memory", title: t("session-tab-memory"), icon: Brain },
    { id: "turns", title: t("session-tab-turns"), icon: ScanSearch },
  ] as const;
  const [tab, setTab] = useTab(tabs);
  const View = VIEWS[tab];
  return (
    <>
      <Heading
        title={titleOf(session)}
        about={<Facts session={session} />}
        back={{ href: "#/", label: t("home-all") }}
        picture={<CastPicture story={session} />}
      >
        <SessionActions session={session} />
      </Heading>
      <Tabs label={t("session-tabs")} tabs={tabs} chosen={tab} onChoose={setTab} isGuarded>
        <View session={session} />
      </Tabs>
    </>
  );
}

function Facts({ session }: { session: Session }) {
  const { title, profile, player, message_count: count, made_ms: made } = session;
  return (
    <ul class="session-facts">
      {title && <li>{castOf(session)}</li>}
      {player && !isPlayer && <li>{t("session-played-by", { player })}</li>}
      <li>{session.has_forks ? t("session-messages-in-all", { count }) : t("session-messages", { count })}</li>
      <li>{t("session-begun", { date: formatDate(made) })}</li>
      <li>
        <a href={profileAddress(profile, player)}>{t("session-profile", { profile })}</a>
      </li>
    </ul>
  );
}
