// The host's own keys: listing, making and revoking them.

import { useQuery } from "@tanstack/preact-query";
import { KeyRound, Plus } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, bodyOf, t } from "../shell/index.ts";
import { Button, confirm, formatDate, Loaded, LongList, Panel } from "../widgets/index.ts";
import { askForName } from "./name-dialog.tsx";
import { HostKeyPanel, type NewKey } from "./new-key.tsx";

export const useHostKeys = () => useQuery({ queryKey: ["host-keys"], queryFn: () => bodyOf(api.GET("/keys")) });

export const makeHostKey = (name: string) => bodyOf(api.POST("/keys", { body: { name } }));

export function HostKeysPanel() {
  const keys = useHostKeys();
  const [made, setMade] = useState<NewKey[]>([]);

  function make() {
    askForName({
      title: t("host-key-new"),
      hint: t("host-key-name-hint"),
      action: t("host-key-make"),
      save: async (name) => setMade([...made, await makeHostKey(name)]),
    });
  }

  async function revoke(name: string) {
    const question = { title: t("host-key-revoke-title", { name }), body: t("host-key-revoke-effect") };
    if (!(await confirm({ ...question, action: t("player-revoke"), isDangerous: true }))) return;
    await api.DELETE("/keys/{name}", { params: { path: { name } } });
    setMade(made.filter((key) => key.name !== name));
  }

  const maker = (
    <Button icon={Plus} onClick={make}>
      {t("host-key-new")}
    </Button>
  );
  return (
    <Panel title={t("host-keys-title")} icon={KeyRound} about={t("host-keys-about")} actions={maker}>
      {made.map((key) => (
        <HostKeyPanel key={key.key} made={key} />
      ))}
      <Loaded query={keys}>
        {({ data }) => (
          <LongList items={data}>
            {({ name, made_ms: madeMs }) => (
              <div key={name} class="line">
                <strong class="grow clip">{name}</strong>
                <span class="muted">{formatDate(madeMs)}</span>
                <Button kind="danger" aria-label={t("host-key-revoke", { name })} onClick={() => revoke(name)}>
                  {t("player-revoke")}
                </Button>
              </div>
            )}
          </LongList>
        )}
      </Loaded>
    </Panel>
  );
}
