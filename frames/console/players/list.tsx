// The admin's list of players.

import { UserRoundPlus, UsersRound } from "lucide-preact";
import { FOLLOW, href, t } from "../shell/index.ts";
import { EmptyState, formatDate, Heading, LinkButton, Loaded, LongList, Picture } from "../widgets/index.ts";
import { HostKeysPanel } from "./host-keys.tsx";
import { LedgerPanel } from "./ledger.tsx";
import { type Player, usePlayers } from "./queries.ts";
import { StandingBadge, UsageGauges } from "./usage.tsx";

function PlayerLine({ player }: { player: Player }) {
  return (
    <a class="line player-line" href={href`#/players/${player.name}`}>
      <div class="player-who">
        <Picture name={player.name} shape="round" />
        <div class="grow">
          <div class="row">
            <strong class="clip">{player.name}</strong>
            <StandingBadge player={player} />
          </div>
          <span class="muted">{t("player-since", { date: formatDate(player.made_ms) })}</span>
        </div>
      </div>
      <UsageGauges player={player} />
    </a>
  );
}

export function PlayersPage() {
  const players = usePlayers(FOLLOW);
  const nobody = <EmptyState icon={UsersRound} title={t("players-none")} advice={t("players-none-advice")} />;
  return (
    <>
      <Heading title={t("players-title")}>
        <LinkButton href="#/new-player" kind="primary" icon={UserRoundPlus}>
          {t("player-new")}
        </LinkButton>
      </Heading>
      <Loaded query={players}>
        {(all) => (
          <>
            <LongList items={all} empty={nobody}>
              {(player) => <PlayerLine key={player.name} player={player} />}
            </LongList>
            {all.length > 0 && <LedgerPanel groupings={["player", "profile", "model", "day"]} />}
          </>
        )}
      </Loaded>
      <HostKeysPanel />
    </>
  );
}
