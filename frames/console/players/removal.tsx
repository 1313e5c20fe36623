// Removing a player, after saying what goes with them.

import { api, bodyOf, pageExit, type Schemas, t } from "../shell/index.ts";
import { confirm, toast } from "../widgets/index.ts";
import { LedgerDownload } from "./ledger.tsx";
import { ofPlayer } from "./queries.ts";

function Losses({ name, things }: { name: string; things: Schemas["PlayerRemoval"] }) {
  return (
    <>
      <p>{t("removal-intro")}</p>
      <ul class="bullets">
        <li>{t("removal-key")}</li>
        {things.sessions > 0 && <li>{t("removal-stories", { count: things.sessions })}</li>}
        {things.items > 0 && <li>{t("removal-items", { count: things.items })}</li>}
        {things.profiles > 0 && <li>{t("removal-profiles", { count: things.profiles })}</li>}
        {things.own_keys > 0 && <li>{t("removal-own-keys", { count: things.own_keys })}</li>}
        {things.ledger_calls > 0 && <li>{t("removal-ledger", { count: things.ledger_calls })}</li>}
      </ul>
      <p class="muted">{t("removal-alternative")}</p>
      {things.ledger_calls > 0 && <LedgerDownload player={name} />}
    </>
  );
}

export async function removePlayer(name: string) {
  const leaveFor = pageExit();
  const things = await bodyOf(api.GET("/players/{name}/removal", ofPlayer(name)));
  const question = { title: t("removal-title", { name }), body: <Losses name={name} things={things} /> };
  if (!(await confirm({ ...question, action: t("removal-action"), isDangerous: true }))) return;
  await api.POST("/players/{name}/removal", ofPlayer(name));
  leaveFor("#/players");
  toast(t("removal-done", { name }));
}
