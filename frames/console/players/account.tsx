// A player's own page: how to connect, who they play as, and what they have used.

import { useQuery } from "@tanstack/preact-query";
import { LogOut, Plus, VenetianMask } from "lucide-preact";
import { useState } from "preact/hooks";
import { ChoiceField } from "../forms/index.ts";
import { ConnectPanel } from "../setup/connect.tsx";
import { api, bodyOf, FOLLOW, refreshed, t } from "../shell/index.ts";
import { keepToken } from "../shell/token.ts";
import { Button, Heading, LinkButton, Loaded, Panel, Picture, toast } from "../widgets/index.ts";
import { LedgerPanel } from "./ledger.tsx";
import { OwnKeysPanel } from "./own-keys.tsx";
import { StandingBadge, UsagePanel } from "./usage.tsx";

function signOut() {
  keepToken("");
  // Loading the page anew leaves nothing of theirs in memory.
  location.replace(location.pathname);
}

export function AccountPage() {
  const me = useQuery({ queryKey: ["me"], queryFn: () => bodyOf(api.GET("/me")), ...FOLLOW });
  return (
    <Loaded query={me}>
      {(player) => (
        <>
          <Heading
            title={player.name}
            about={<StandingBadge player={player} />}
            picture={<Picture name={player.name} shape="round" />}
          >
            <Button icon={LogOut} onClick={signOut}>
              {t("account-sign-out")}
            </Button>
          </Heading>
          <UsagePanel player={player} />
          <PersonaPanel name={player.name} />
          <ConnectPanel />
          <LedgerPanel groupings={["profile", "model", "day"]} />
          <OwnKeysPanel player={player} />
        </>
      )}
    </Loaded>
  );
}

async function loadPersonas() {
  const [personas, defaults] = await Promise.all([
    bodyOf(api.GET("/library", { params: { query: { kind: "persona" } } })),
    bodyOf(api.GET("/defaults")),
  ]);
  return { personas: personas.data, defaults };
}

function PersonaPanel({ name }: { name: string }) {
  const query = useQuery({ queryKey: ["account-personas"], queryFn: loadPersonas });
  const [saving, setSaving] = useState<{ id: string | null }>();

  async function choose(id: string | null) {
    setSaving({ id });
    try {
      await api.PUT("/defaults", { body: { persona: id ?? undefined } });
      toast(t("profile-saved"));
    } catch (error) {
      toast(error);
    }
    await refreshed();
    setSaving(undefined);
  }

  const maker = (
    <LinkButton href="#/new/persona" icon={Plus}>
      {t("account-new-persona")}
    </LinkButton>
  );
  return (
    <Panel title={t("account-persona-title")} icon={VenetianMask} actions={maker}>
      <Loaded query={query}>
        {({ personas, defaults }) => (
          <ChoiceField<string | null>
            label={t("account-persona")}
            choices={[
              [null, defaults.persona_id ? name : (defaults.persona.name ?? name)],
              ...personas.map(({ id, name }) => [id, name] as const),
            ]}
            value={saving ? saving.id : defaults.persona_id}
            onChange={choose}
          />
        )}
      </Loaded>
    </Panel>
  );
}
