// What an item may load from outside.

import { useQuery } from "@tanstack/preact-query";
import { Globe } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { FieldGroup, SwitchField } from "../forms/index.ts";
import { api, bodyOf, isPlayer, refreshed, type Schemas, t } from "../shell/index.ts";
import { Bullets, Button, confirm, Loaded, Panel, toast } from "../widgets/index.ts";
import type { ItemInFull } from "./queries.ts";

type Grants = Schemas["ItemGrants"];
type Grant = Schemas["ItemGrant"];

const CLASSES: Grant["class"][] = ["script", "style", "font", "image", "media", "frame", "connect"];

interface GrantsProps {
  item: Pick<ItemInFull, "id" | "parts">;
  /** The player whose item the admin is looking at. */
  owner?: string;
}

export function GrantsPanel({ item: { id, parts }, owner }: GrantsProps) {
  const params = { path: { id }, query: { player: owner } };
  const query = useQuery({
    queryKey: ["grants", id, owner],
    queryFn: () => bodyOf(api.GET("/library/{id}/grants", { params })),
  });
  if (isPlayer) return <Loaded query={query}>{(stored) => <WaitingPanel {...stored} />}</Loaded>;

  const decide = (body: Schemas["GrantDecisions"]) => api.PATCH("/library/{id}/grants", { params, body });
  return (
    <Panel title={t("grants-title")} icon={Globe}>
      <Loaded query={query}>{(stored) => <Decisions stored={stored} scripts={parts.scripts} decide={decide} />}</Loaded>
    </Panel>
  );
}

/** What a player sees, who cannot decide. */
function WaitingPanel({ grants, compatibility_mode: isAllAllowed }: Grants) {
  const origins = new Set(grants.filter(({ approved }) => !approved).map(({ origin }) => origin));
  if (origins.size === 0 || isAllAllowed) return null;
  return (
    <Panel title={t("grants-title")} icon={Globe} about={t("grants-waiting")}>
      <Bullets lines={[...origins]} />
    </Panel>
  );
}

interface DecisionsProps {
  stored: Grants;
  scripts: Schemas["ItemSwitch"][];
  decide: (decisions: Schemas["GrantDecisions"]) => Promise<unknown>;
}

function Decisions({ stored: { grants, compatibility_mode: isAllAllowed }, scripts, decide }: DecisionsProps) {
  const approveAll = () => decide({ grants: grants.map((grant) => ({ ...grant, approved: true })) });

  async function setMode(isWanted: boolean) {
    const question = {
      title: t("grants-all-question"),
      body: t("grants-all-warning"),
      action: t("grants-all-confirm"),
    };
    if (isWanted && !(await confirm({ ...question, isDangerous: true }))) return;
    await decide({ compatibility_mode: isWanted });
  }

  function switchOf(grant: Grant) {
    const script = scripts.find(({ id }) => id === grant.script)?.name || grant.script;
    const label = (
      <span class="library-line-text">
        {grant.origin} {script && <span class="muted">{t("grants-for-script", { script })}</span>}
      </span>
    );
    const save = (approved: boolean) => decide({ grants: [{ ...grant, approved }] });
    return <SavedSwitch key={`${grant.origin} ${grant.script}`} label={label} stored={grant.approved} save={save} />;
  }

  const groups = CLASSES.map((name) => ({ name, own: grants.filter((grant) => grant.class === name) }));
  return (
    <>
      <p class="muted">{t(grants.length > 0 ? "grants-risk" : "grants-none")}</p>
      {groups.map(
        ({ name, own }) =>
          own.length > 0 && (
            <FieldGroup key={name} label={t(`grants-class-${name}`)}>
              {own.map(switchOf)}
            </FieldGroup>
          ),
      )}
      {grants.some(({ approved }) => !approved) && (
        <div class="row">
          <Button onClick={approveAll}>{t("grants-approve-all")}</Button>
        </div>
      )}
      <SavedSwitch label={t("grants-all-switch")} stored={isAllAllowed} save={setMode} />
    </>
  );
}

interface SavedSwitchProps {
  label: ComponentChildren;
  stored: boolean;
  save: (value: boolean) => Promise<unknown>;
}

/** A switch that saves at once, and then shows what is stored, so that nothing looks done that is not. */
function SavedSwitch({ label, stored, save }: SavedSwitchProps) {
  const [saving, setSaving] = useState<{ value: boolean }>();

  async function change(value: boolean) {
    const own = { value };
    setSaving(own);
    await save(value).then(refreshed, toast);
    setSaving((latest) => (latest === own ? undefined : latest));
  }

  return <SwitchField label={label} value={saving?.value ?? stored} onChange={change} />;
}
