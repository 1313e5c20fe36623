// The admin's page of one player.

import { useQuery } from "@tanstack/preact-query";
import { Ban, KeyRound, Pencil, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { DraftForm, useDraft } from "../forms/index.ts";
import { api, bodyOf, FOLLOW, href, mayLeave, pageExit, type PageProps, t } from "../shell/index.ts";
import { Button, confirm, formatDate, Heading, Loaded, Notice, Picture } from "../widgets/index.ts";
import { LedgerPanel } from "./ledger.tsx";
import { LimitsPanel } from "./limits.tsx";
import { askForName } from "./name-dialog.tsx";
import { type NewKey, PlayerKeyPanel } from "./new-key.tsx";
import { loadPlayer, ofPlayer, type Player } from "./queries.ts";
import { removePlayer } from "./removal.tsx";
import { TheirProfilesPanel, TheirUploadsPanel } from "./things.tsx";
import { StandingBadge, UsagePanel } from "./usage.tsx";

export function PlayerPage({ id: name }: PageProps) {
  const query = useQuery({ queryKey: ["player", name], queryFn: () => loadPlayer(name), ...FOLLOW });
  const [made, setMade] = useState<NewKey>();
  const player = query.data;
  const about = player && (
    <div class="row">
      {t("player-since", { date: formatDate(player.made_ms) })}
      <StandingBadge player={player} />
    </div>
  );
  return (
    <>
      <Heading
        title={name}
        about={about}
        back={{ href: "#/players", label: t("players-title") }}
        picture={<Picture name={name} shape="round" />}
      >
        {player && <Actions player={player} onNewKey={setMade} />}
      </Heading>
      {made && <PlayerKeyPanel made={made} />}
      <Loaded query={query}>{(player) => <Details player={player} />}</Loaded>
    </>
  );
}

function Actions({ player: { name, revoked }, onNewKey }: { player: Player; onNewKey: (made?: NewKey) => void }) {
  async function rename() {
    if (!(await mayLeave())) return;
    const leaveFor = pageExit();
    askForName({
      title: t("player-rename-title", { name }),
      hint: t("player-rename-effect"),
      action: t("player-rename"),
      value: name,
      async save(wanted) {
        const renamed = await bodyOf(api.PUT("/players/{name}/name", { ...ofPlayer(name), body: { name: wanted } }));
        leaveFor(href`#/players/${renamed.name}`);
      },
    });
  }

  async function replaceKey() {
    // They may have been given a key since this page last looked.
    const hasKey = !(await loadPlayer(name)).revoked;
    const question = { title: t("player-replace-title", { name }), body: t("player-replace-effect") };
    if (hasKey && !(await confirm({ ...question, action: t("player-replace"), isDangerous: true }))) return;
    onNewKey(await bodyOf(api.POST("/players/{name}/key", ofPlayer(name))));
  }

  async function revoke() {
    const question = { title: t("player-revoke-title", { name }), body: t("player-revoke-effect") };
    if (!(await confirm({ ...question, action: t("player-revoke"), isDangerous: true }))) return;
    await api.DELETE("/players/{name}", ofPlayer(name));
    onNewKey(undefined);
  }

  return (
    <>
      <Button icon={Pencil} onClick={rename}>
        {t("player-rename")}
      </Button>
      <Button icon={KeyRound} kind={revoked ? "primary" : undefined} onClick={replaceKey}>
        {t("player-new-key")}
      </Button>
      {!revoked && (
        <Button icon={Ban} onClick={revoke}>
          {t("player-revoke")}
        </Button>
      )}
      <Button icon={Trash2} kind="danger" onClick={() => removePlayer(name)}>
        {t("player-remove")}
      </Button>
    </>
  );
}

function Details({ player }: { player: Player }) {
  const { name, warnings, own_keys: ownKeys, unproven_keys: unproven } = player;
  const limits = useDraft({
    stored: { value: player.limits },
    load: async () => ({ value: (await loadPlayer(name)).limits }),
    save: (limits) => api.PUT("/players/{name}", { ...ofPlayer(name), body: { limits } }),
  });
  return (
    <>
      {warnings.map((warning) => (
        <Notice key={warning} tone="warning">
          {warning}
        </Notice>
      ))}
      {ownKeys.map((provider) => (
        <Notice key={provider}>
          {t(unproven.includes(provider) ? "player-own-key-unproven" : "player-own-key", { provider })}
        </Notice>
      ))}
      <UsagePanel player={player} />
      <DraftForm draft={limits}>
        <LimitsPanel limits={limits} />
      </DraftForm>
      <LedgerPanel groupings={["profile", "model", "day"]} player={name} />
      <TheirProfilesPanel player={name} />
      <TheirUploadsPanel player={name} />
    </>
  );
}
