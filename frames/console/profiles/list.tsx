// The list of profiles.

import { Plus, SearchX, Settings2, SlidersHorizontal, UsersRound } from "lucide-preact";
import { api, bodyOf, isPlayer, t, useParam } from "../shell/index.ts";
import { EmptyState, Heading, LinkButton, PagedList, SearchBox, useSettled } from "../widgets/index.ts";
import { ProfileLine } from "./line.tsx";

export function ProfilesPage() {
  const [typed, setTyped] = useParam("q");
  const q = useSettled(typed);

  async function load(page: { offset: number; limit: number }, signal: AbortSignal) {
    return (await bodyOf(api.GET("/profiles", { params: { query: { q, items: true, ...page } }, signal }))).data;
  }

  const empty = q ? (
    <EmptyState icon={SearchX} title={t("profiles-not-found")} advice={t("profiles-not-found-advice")} />
  ) : (
    <EmptyState icon={SlidersHorizontal} title={t("profiles-none")} advice={t("profiles-none-advice")} />
  );
  return (
    <>
      <Heading title={t("profiles-title")} about={t("profiles-about")}>
        {!isPlayer && (
          <LinkButton href="#/defaults" icon={Settings2}>
            {t("profile-defaults")}
          </LinkButton>
        )}
        <LinkButton href="#/new-group" icon={UsersRound}>
          {t("group-new")}
        </LinkButton>
        <LinkButton href="#/new-profile" kind="primary" icon={Plus}>
          {t("profile-new")}
        </LinkButton>
      </Heading>
      <SearchBox label={t("profiles-search")} value={typed} onChange={setTyped} />
      <PagedList queryKey={["profile-list", q]} load={load} empty={empty}>
        {(profile) => <ProfileLine key={profile.name} profile={profile} />}
      </PagedList>
    </>
  );
}
