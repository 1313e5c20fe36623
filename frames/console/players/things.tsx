// What a player has made, as the admin sees it.

import { useQuery } from "@tanstack/preact-query";
import { ShieldCheck, SlidersHorizontal } from "lucide-preact";
import { GrantsPanel } from "../library/grants.tsx";
import { KINDS_WITH_GRANTS } from "../library/kinds.ts";
import { useItem } from "../library/queries.ts";
import { ProfileLine } from "../profiles/line.tsx";
import { api, bodyOf, t } from "../shell/index.ts";
import { Fold, Loaded, LongList, Panel } from "../widgets/index.ts";

export function TheirProfilesPanel({ player }: { player: string }) {
  async function load() {
    const { data } = await bodyOf(api.GET("/profiles", { params: { query: { player, items: true } } }));
    return data.filter(({ shared }) => !shared);
  }
  const query = useQuery({ queryKey: ["player-profiles", player], queryFn: load });
  if (query.isPending || query.data?.length === 0) return null;
  return (
    <Panel title={t("player-profiles")} icon={SlidersHorizontal}>
      <Loaded query={query}>
        {(profiles) => (
          <LongList items={profiles}>
            {(profile) => <ProfileLine key={profile.name} profile={profile} player={player} />}
          </LongList>
        )}
      </Loaded>
    </Panel>
  );
}

/** Only the admin approves what a player's files may load. */
export function TheirUploadsPanel({ player }: { player: string }) {
  async function load() {
    const lists = KINDS_WITH_GRANTS.map((kind) => bodyOf(api.GET("/library", { params: { query: { player, kind } } })));
    return (await Promise.all(lists)).flatMap(({ data }) => data).filter(({ shared }) => !shared);
  }
  const query = useQuery({ queryKey: ["player-uploads", player], queryFn: load });
  if (query.isPending || query.data?.length === 0) return null;
  return (
    <Panel title={t("player-uploads")} icon={ShieldCheck}>
      <Loaded query={query}>
        {(items) => (
          <LongList items={items} class="stack tight">
            {({ id, name }) => (
              <Fold key={id} summary={name}>
                <UploadGrants id={id} player={player} />
              </Fold>
            )}
          </LongList>
        )}
      </Loaded>
    </Panel>
  );
}

function UploadGrants({ id, player }: { id: string; player: string }) {
  return <Loaded query={useItem(id, player)}>{(item) => <GrantsPanel item={item} owner={player} />}</Loaded>;
}
