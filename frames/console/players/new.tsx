// Making a player.

import { KeyRound } from "lucide-preact";
import { useState } from "preact/hooks";
import { Form, SwitchField, TextField } from "../forms/index.ts";
import { useSetupStatus } from "../setup/status.ts";
import { api, bodyOf, type Schemas, t } from "../shell/index.ts";
import { Heading, LinkButton, Loaded, Notice, Panel } from "../widgets/index.ts";
import { makeHostKey, useHostKeys } from "./host-keys.tsx";
import { LimitsPanel } from "./limits.tsx";
import { HostKeyPanel, type NewKey, PlayerKeyPanel } from "./new-key.tsx";
import type { Limits } from "./queries.ts";

export function NewPlayerPage() {
  const setup = useSetupStatus();
  const hostKeys = useHostKeys();
  return (
    <>
      <Heading title={t("player-new")} back={{ href: "#/players", label: t("players-title") }} />
      <Loaded query={setup}>
        {({ needs_client_key: needsKey }) => (
          <Loaded query={hostKeys}>
            {({ data }) => <NewPlayer isKeyless={!needsKey} hasHostKey={data.length > 0} />}
          </Loaded>
        )}
      </Loaded>
    </>
  );
}

function NewPlayer({ isKeyless, hasHostKey }: { isKeyless: boolean; hasHostKey: boolean }) {
  const [name, setName] = useState("");
  const [limits, setLimits] = useState<Limits>({});
  const [wantsHostKey, setWantsHostKey] = useState(isKeyless && !hasHostKey);
  const [hostKeyName, setHostKeyName] = useState(t("player-first-key-name"));
  const [hostKey, setHostKey] = useState<NewKey>();
  const [player, setPlayer] = useState<Schemas["PlayerWithKey"]>();

  async function make() {
    // The host's comes first, so that no failure leaves them locked out.
    if (wantsHostKey && !hostKey) setHostKey(await makeHostKey(hostKeyName.trim()));
    setPlayer(await bodyOf(api.POST("/players", { body: { name: name.trim(), limits } })));
  }

  return (
    <>
      {hostKey && <HostKeyPanel made={hostKey} />}
      {player ? (
        <Made player={player} />
      ) : (
        <Form onSubmit={make} submitLabel={t("player-make")} isDirty={name !== "" || Object.keys(limits).length > 0}>
          <Panel>
            <TextField
              label={t("player-name")}
              hint={t("player-name-hint")}
              value={name}
              onChange={setName}
              required
              autofocus
              autocomplete="off"
            />
          </Panel>
          {isKeyless && !hostKey && (
            <Panel title={t("player-first")} icon={KeyRound} about={t("player-first-about")}>
              <SwitchField
                label={t("player-first-key")}
                hint={t("player-first-key-hint")}
                value={wantsHostKey}
                onChange={setWantsHostKey}
              />
              {wantsHostKey && (
                <TextField label={t("player-first-key-label")} value={hostKeyName} onChange={setHostKeyName} required />
              )}
            </Panel>
          )}
          <LimitsPanel limits={{ value: limits, onChange: setLimits }} />
        </Form>
      )}
    </>
  );
}

function Made({ player }: { player: Schemas["PlayerWithKey"] }) {
  return (
    <>
      <PlayerKeyPanel made={player} />
      {player.warnings.map((warning) => (
        <Notice key={warning} tone="warning">
          {warning}
        </Notice>
      ))}
      <div class="row">
        <LinkButton href="#/players" kind="primary">
          {t("player-done")}
        </LinkButton>
      </div>
    </>
  );
}
