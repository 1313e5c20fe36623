// A player's own keys for the host's providers.

import { useQuery } from "@tanstack/preact-query";
import { Wallet } from "lucide-preact";
import { useState } from "preact/hooks";
import { Fields, Form, OptionalTextField, TextField } from "../forms/index.ts";
import { api, bodyOf, refreshed, secretError, t, tidySecret } from "../shell/index.ts";
import { Button, confirm, Loaded, Notice, Panel } from "../widgets/index.ts";
import type { Player } from "./queries.ts";

const loadProviders = async () => (await bodyOf(api.GET("/me/upstreams"))).data.filter(({ host }) => host);

type Provider = Awaited<ReturnType<typeof loadProviders>>[number];

export function OwnKeysPanel({ player }: { player: Player }) {
  const providers = useQuery({ queryKey: ["own-key-providers"], queryFn: loadProviders });
  if (providers.data?.length === 0) return null;
  return (
    <Panel title={t("own-keys-title")} icon={Wallet} about={t("own-keys-about")}>
      <Loaded query={providers}>
        {(all) => all.map((provider) => <KeyForm key={provider.name} provider={provider} player={player} />)}
      </Loaded>
    </Panel>
  );
}

function KeyForm({ provider: { name, host, model: usualModel }, player }: { provider: Provider; player: Player }) {
  const [typed, setTyped] = useState("");
  const [model, setModel] = useState<string | null>(null);
  const params = { path: { upstream: name } };

  async function save() {
    const key = tidySecret(typed);
    const reason = secretError(key);
    if (reason) throw new Error(reason);
    await api.PUT("/me/keys/{upstream}", { params, body: { api_key: key, model } });
    await refreshed();
    setTyped("");
  }

  async function remove() {
    const question = { title: t("own-key-remove-title", { provider: name }), body: t("own-key-remove-effect") };
    if (await confirm({ ...question, action: t("own-key-remove"), isDangerous: true })) {
      await api.DELETE("/me/keys/{upstream}", { params });
    }
  }

  const isSaved = player.own_keys.includes(name);
  const isUnproven = player.unproven_keys.includes(name);
  const remover = isSaved && (
    <Button kind="danger" onClick={remove}>
      {t("own-key-remove")}
    </Button>
  );
  return (
    <Form onSubmit={save} submitLabel={t("own-key-save")} busyLabel={t("own-key-testing")} actions={remover}>
      {isSaved && (
        <Notice tone={isUnproven ? "warning" : "good"}>
          {t(isUnproven ? "own-key-unproven" : "own-key-in-use", { provider: name })}
        </Notice>
      )}
      <Fields>
        <TextField
          label={t("own-key-label", { provider: name })}
          hint={t("own-key-hint", { host: host ?? name })}
          type="password"
          autocomplete="off"
          required
          value={typed}
          onChange={setTyped}
        />
        {!usualModel && (
          <OptionalTextField
            label={t("own-key-model")}
            placeholder={t("own-key-model-first")}
            value={model}
            onChange={setModel}
          />
        )}
      </Fields>
    </Form>
  );
}
