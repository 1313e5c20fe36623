// The page of a stored profile, or of the defaults that all of them inherit.

import { useQuery } from "@tanstack/preact-query";
import { BookOpenText, Trash2 } from "lucide-preact";
import { DraftForm, useDraft } from "../forms/index.ts";
import { ConnectPanel } from "../setup/connect.tsx";
import { api, bodyOf, href, isPlayer, pageExit, type PageProps, type Schemas, t, versioned } from "../shell/index.ts";
import { Button, confirm, Heading, LinkButton, Loaded, Notice } from "../widgets/index.ts";
import { ItemFace } from "./items.tsx";
import { bodyFor, overridesOf, settingsOf } from "./overrides.ts";
import { SettingsPanels } from "./panels.tsx";
import { PlayButton } from "./play.tsx";
import type { Sheet } from "./setting.tsx";

type Resolved = Schemas["ResolvedProfile"];

interface Versioned {
  value: Resolved;
  version: string;
}

const subjectOf = ({ members }: Resolved) => (members.length > 0 ? "group" : "card");
const asDraft = ({ value, version }: Versioned) => ({ value: overridesOf(value), version });

interface FormProps extends Omit<Sheet, "overrides"> {
  stored: Versioned;
  load: () => Promise<Versioned>;
  put: (body: Schemas["ProfileForm"], header: { "if-match"?: string }) => Promise<unknown>;
}

function ProfileFace({ profile: { card, members }, player }: { profile: Resolved; player?: string }) {
  const id = card ?? members[0]?.card;
  return id ? <ItemFace id={id} player={player} shape="square" /> : null;
}

function StoredForm({ stored, load, put, ...sheet }: FormProps) {
  const draft = useDraft({
    stored: asDraft(stored),
    load: async () => asDraft(await load()),
    save: (overrides, { version }) => put(bodyFor(overrides), { "if-match": version }),
    savedMessage: () => t("profile-saved"),
  });
  return (
    <DraftForm draft={draft}>
      <SettingsPanels sheet={{ ...sheet, overrides: draft }} />
    </DraftForm>
  );
}

async function deleteProfile(name: string) {
  const question = { title: t("profile-delete-title", { name }), body: t("profile-delete-effect") };
  if (!(await confirm({ ...question, action: t("profile-delete"), isDangerous: true }))) return;
  const leaveFor = pageExit();
  await api.DELETE("/profiles/{name}", { params: { path: { name } } });
  leaveFor("#/profiles");
}

export function ProfilePage({ id: name }: PageProps) {
  const path = { name };
  const load = () => versioned(api.GET("/profiles/{name}", { params: { path } }));
  const query = useQuery({
    queryKey: ["profile-page", name],
    queryFn: () => Promise.all([load(), bodyOf(api.GET("/defaults"))]),
  });
  const profile = query.data?.[0].value;
  return (
    <>
      <Heading
        title={name}
        about={<a href="#/defaults">{t(isPlayer ? "profile-follows-hosts" : "profile-follows-defaults")}</a>}
        back={{ href: "#/profiles", label: t("profiles-title") }}
        picture={profile && <ProfileFace profile={profile} />}
      >
        {profile && <PlayButton profile={name} />}
        <LinkButton href={href`#/sessions-of/${name}`} icon={BookOpenText}>
          {t("profile-stories")}
        </LinkButton>
        {profile && !profile.shared && (
          <Button kind="danger" icon={Trash2} onClick={() => deleteProfile(name)}>
            {t("profile-delete")}
          </Button>
        )}
      </Heading>
      <Loaded query={query}>
        {([stored, defaults]) => (
          <>
            {stored.value.shared && <Notice>{t("profile-shared")}</Notice>}
            <StoredForm
              subject={subjectOf(stored.value)}
              inherited={settingsOf(defaults)}
              stored={stored}
              load={load}
              put={(body, header) => api.PUT("/profiles/{name}", { params: { path, header }, body })}
            />
            <ConnectPanel profile={name} />
          </>
        )}
      </Loaded>
    </>
  );
}

export function DefaultsPage() {
  const load = () => versioned(api.GET("/defaults"));
  const query = useQuery({ queryKey: ["defaults-page"], queryFn: load });
  return (
    <>
      <Heading
        title={t("profile-defaults")}
        about={t("profile-defaults-about")}
        back={{ href: "#/profiles", label: t("profiles-title") }}
      />
      <Loaded query={query}>
        {(stored) => (
          <StoredForm
            subject="defaults"
            inherited={settingsOf(stored.value)}
            unknown={stored.value.own}
            stored={stored}
            load={load}
            put={(body, header) => api.PUT("/defaults", { params: { header }, body })}
          />
        )}
      </Loaded>
    </>
  );
}

/** A profile as a player has it, for the admin to read. */
export function PlayersProfilePage({ id: player, part: name = "" }: PageProps) {
  const query = useQuery({
    queryKey: ["players-profile", player, name],
    queryFn: () => bodyOf(api.GET("/profiles/{name}", { params: { path: { name }, query: { player } } })),
  });
  const profile = query.data;
  return (
    <>
      <Heading
        title={name}
        about={profile && t(profile.shared ? "profile-yours-for" : "profile-theirs", { player })}
        back={{ href: href`#/players/${player}`, label: player }}
        picture={profile && <ProfileFace profile={profile} player={player} />}
      >
        {profile?.shared && <LinkButton href={href`#/profiles/${name}`}>{t("profile-edit-yours")}</LinkButton>}
      </Heading>
      <Loaded query={query}>
        {(profile) => (
          <fieldset class="stack profile-read-only" disabled>
            <SettingsPanels
              sheet={{
                subject: subjectOf(profile),
                inherited: settingsOf(profile),
                overrides: { value: { without: [] }, onChange: () => {} },
                player,
              }}
            />
          </fieldset>
        )}
      </Loaded>
    </>
  );
}
