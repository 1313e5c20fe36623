// Making a profile, for one card or for a group.

import { useQuery } from "@tanstack/preact-query";
import { DraftForm, member, TextField, useDraft } from "../forms/index.ts";
import { api, bodyOf, href, pageExit, type PageProps, RequestError, t } from "../shell/index.ts";
import { Heading, Loaded, Panel } from "../widgets/index.ts";
import { bodyFor, type Overrides, settingsOf } from "./overrides.ts";
import { SettingsPanels } from "./panels.tsx";

interface NewProfile {
  name: string;
  overrides: Overrides;
}

async function make({ name: typed, overrides }: NewProfile) {
  const name = typed.trim();
  const leaveFor = pageExit();
  try {
    const params = { path: { name }, header: { "if-none-match": "*" } };
    await api.PUT("/profiles/{name}", { params, body: bodyFor(overrides) });
  } catch (error) {
    const isTaken = error instanceof RequestError && error.status === 412;
    throw isTaken ? new Error(t("profile-name-in-use", { name })) : error;
  }
  leaveFor(href`#/profiles/${name}`);
}

function NewForm({ title, subject, card }: { title: string; subject: "card" | "group"; card?: string }) {
  const defaults = useQuery({ queryKey: ["new-profile-defaults"], queryFn: () => bodyOf(api.GET("/defaults")) });
  const overrides = card ? { card, without: [] } : { without: [] };
  const draft = useDraft<NewProfile>({ stored: { value: { name: "", overrides } }, save: make });
  return (
    <>
      <Heading title={title} back={{ href: "#/profiles", label: t("profiles-title") }} />
      <Loaded query={defaults}>
        {(inherited) => (
          <DraftForm draft={draft}>
            <Panel>
              <TextField
                label={t("profile-name")}
                hint={t("profile-name-hint")}
                title={t("profile-name-rule")}
                pattern={String.raw`\s*[^@\/\s][^@\/]*`}
                required
                autofocus
                autocomplete="off"
                {...member(draft, "name")}
              />
            </Panel>
            <SettingsPanels
              sheet={{ subject, inherited: settingsOf(inherited), overrides: member(draft, "overrides") }}
            />
          </DraftForm>
        )}
      </Loaded>
    </>
  );
}

/** It is for a card, if the address names one. */
export const NewProfilePage = ({ id }: PageProps) => <NewForm title={t("profile-new")} subject="card" card={id} />;

export const NewGroupPage = () => <NewForm title={t("group-new")} subject="group" />;
