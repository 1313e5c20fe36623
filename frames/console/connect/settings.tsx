// Exactly what to paste into the chosen client.

import { KeyRound, MessagesSquare } from "lucide-preact";
import { useState } from "preact/hooks";
import { ChoiceField, Form, TextField } from "../forms/index.ts";
import { useSetupStatus } from "../setup/status.ts";
import { t, useParam } from "../shell/index.ts";
import { Button, CopyBox, Notice, Panel } from "../widgets/index.ts";
import { type Access, allow } from "./access.ts";
import { addressFor, type Client, CLIENTS, nameOf } from "./clients.ts";
import { hasCard, makeSiteProfile, type Profile } from "./profiles.ts";

export interface ClientProps {
  access: Access;
  client: Client;
  /** The key that has just been made for it. */
  hostKey: string | undefined;
  onMakeKey: () => Promise<void>;
}

interface SettingsProps extends ClientProps {
  profiles: Profile[];
  onChoose: (client: string) => void;
}

/** Where the port of the last tunnel is kept, since the proxy keeps only its name. */
const TUNNEL_PORT = "agentrp-tunnel-port";

/** Returns the origin at which a client reaches the proxy, if it can. A site takes the tunnel that was added last. */
function originFor({ place }: Client, access: Access, withPort: string | null): string | undefined {
  if (place === "phone") return access.lan_addresses[0]?.proxy;
  const tunnel = access.allowed_hosts.at(-1);
  if (place !== "site" || !tunnel) return location.origin;
  return `https://${withPort?.startsWith(`${tunnel}:`) ? withPort : tunnel}`;
}

export function SettingsPanel({ profiles, onChoose, ...props }: SettingsProps) {
  const { access, client } = props;
  const [wanted, setWanted] = useParam("model");
  const offered = profiles.filter((profile) => client.place !== "site" || !hasCard(profile)).map(({ name }) => name);
  const model = offered.includes(wanted) ? wanted : offered.at(0);
  const [tunnel, setTunnel] = useState(() => localStorage.getItem(TUNNEL_PORT));
  const origin = originFor(client, access, tunnel);

  function noteTunnel(host: string) {
    localStorage.setItem(TUNNEL_PORT, host);
    setTunnel(host);
  }

  async function prepareSite() {
    if (!model) setWanted(await makeSiteProfile(profiles));
    await allow("allowed_origins", client.origins ?? []);
    if (!props.hostKey) await props.onMakeKey();
  }

  const allowed = [...access.allowed_origins, ...access.config.allowed_origins];
  const isUnprepared = client.origins && (!model || client.origins.some((own) => !allowed.includes(own)));
  const clients = CLIENTS.map((each) => [each.id, nameOf(each)] as const);
  return (
    <Panel title={t("connect-title")} icon={MessagesSquare}>
      <ChoiceField label={t("connect-client")} value={client.id} onChange={onChoose} choices={clients} />
      <p class="muted">{t(`connect-steps-${client.id}`)}</p>
      {isUnprepared && (
        <div class="stack tight">
          <div class="row">
            <Button kind="primary" onClick={prepareSite}>
              {t("connect-prepare", { name: nameOf(client) })}
            </Button>
          </div>
          <small class="hint">{t("connect-prepare-hint")}</small>
        </div>
      )}
      {!origin && <Notice>{t("connect-needs-phone")}</Notice>}
      {origin && !isUnprepared && (
        <>
          {offered.length > 1 && (
            <ChoiceField
              label={t("connect-profile")}
              value={model}
              onChange={setWanted}
              choices={offered.map((name) => [name, name] as const)}
            />
          )}
          <CopyBox label={t(`connect-address-${client.path}`)} value={addressFor(client, origin, model ?? "")} />
          <KeyBox {...props} />
          {model && client.path !== "profile" && <CopyBox label={t("connect-model")} value={model} />}
          {!model && <Notice>{t("connect-no-profile")}</Notice>}
          {client.place === "site" && <TunnelForm hasTunnel={origin !== location.origin} onAdded={noteTunnel} />}
        </>
      )}
    </Panel>
  );
}

function KeyBox({ client, hostKey, onMakeKey }: ClientProps) {
  const setup = useSetupStatus();
  if (hostKey) {
    return (
      <div class="stack tight">
        <CopyBox label={t("connect-key")} value={hostKey} />
        <small class="hint">{t("connect-key-once")}</small>
      </div>
    );
  }
  const isNeeded = client.place !== "computer" || setup.data?.needs_client_key !== false;
  return (
    <div class="copy">
      <span class="muted">{t("connect-key")}</span>
      <div class="row">
        <span class="grow">{t(isNeeded ? "connect-key-needed" : "connect-key-any")}</span>
        <Button icon={KeyRound} onClick={onMakeKey}>
          {t("connect-make-key")}
        </Button>
      </div>
    </div>
  );
}

function TunnelForm({ hasTunnel, onAdded }: { hasTunnel: boolean; onAdded: (host: string) => void }) {
  const [typed, setTyped] = useState("");

  async function add() {
    const address = typed.includes("://") ? typed.trim() : `https://${typed.trim()}`;
    const url = URL.parse(address);
    // What is no address goes as it was typed, for the proxy to say why.
    await allow("allowed_hosts", [url?.hostname ?? typed]);
    onAdded(url?.host ?? "");
    setTyped("");
  }

  return (
    <div class="stack connect-tunnel">
      <h3>{t("connect-tunnel-title")}</h3>
      <p class="muted">{t(hasTunnel ? "connect-tunnel-changed" : "connect-tunnel-about")}</p>
      <CopyBox label={t("connect-tunnel-command")} value={`cloudflared tunnel --url ${location.origin}`} />
      <Form onSubmit={add} submitLabel={t("connect-tunnel-use")}>
        <TextField label={t("connect-tunnel")} value={typed} onChange={setTyped} required spellcheck={false} />
      </Form>
    </div>
  );
}
