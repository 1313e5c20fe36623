// "Use from my phone": the switch, and the codes that the phone scans.

import { useQuery } from "@tanstack/preact-query";
import { KeyRound, Smartphone } from "lucide-preact";
import { useState } from "preact/hooks";
import { ChoiceField, SwitchField } from "../forms/index.ts";
import { titleOf } from "../sessions/cast.tsx";
import type { ListedSession } from "../sessions/queries.ts";
import { api, bodyOf, FOLLOW, refreshed, type Schemas, t, useParam } from "../shell/index.ts";
import { Button, CopyBox, formatAgo, Notice, Panel, toast } from "../widgets/index.ts";
import { type Access, changeAccess } from "./access.ts";
import { rikkaHubCode } from "./clients.ts";
import { hasCard, type Profile } from "./profiles.ts";
import { QrCode } from "./qr-code.tsx";

type Address = Schemas["LanAddress"];

const OFFERED_STORIES = 30;

interface PhoneProps {
  access: Access;
  profiles: Profile[];
  /** The key that has just been made for the phone. */
  hostKey: string | undefined;
  onMakeKey: () => Promise<void>;
}

/** Returns the newest stories that are no player's. */
async function readOwnStories(): Promise<ListedSession[]> {
  const { data } = await bodyOf(api.GET("/sessions", { params: { query: { limit: OFFERED_STORIES } } }));
  return data.filter(({ player }) => !player);
}

const beginStory = async (profile: string) => (await bodyOf(api.POST("/sessions", { body: { profile } }))).id;

export function PhonePanel({ access, profiles, hostKey, onMakeKey }: PhoneProps) {
  const [wanted] = useParam("model");
  const [switchingTo, setSwitchingTo] = useState<boolean>();
  const [chosen, choose] = useState<string>();
  const addresses = access.lan_addresses;
  const address = addresses.find(({ proxy }) => proxy === chosen) ?? addresses.at(0);
  const playable = profiles.filter(hasCard).map(({ name }) => name);
  const model = playable.includes(wanted) ? wanted : playable.at(0);

  async function turn(isOn: boolean) {
    setSwitchingTo(isOn);
    try {
      await changeAccess({ lan: isOn });
      if (isOn && !hostKey) await onMakeKey();
      if (isOn && model && (await readOwnStories()).length === 0) await beginStory(model);
    } catch (error) {
      toast(error);
    }
    await refreshed();
    setSwitchingTo(undefined);
  }

  return (
    <Panel title={t("connect-phone")} icon={Smartphone}>
      <SwitchField
        label={t("connect-phone-switch")}
        hint={t("connect-phone-hint")}
        value={switchingTo ?? access.lan}
        onChange={(isOn) => switchingTo === undefined && turn(isOn)}
      />
      {access.config.listens_outside && <Notice>{t("connect-open-by-config")}</Notice>}
      {access.lan && !address && <Notice tone="warning">{t("connect-no-network")}</Notice>}
      {access.lan && address && (
        <>
          <div class="tiles connect-codes">
            <StageCode address={address} playable={playable} />
            <div class="stack">
              <h3>{t("connect-client-rikkahub")}</h3>
              {hostKey ? (
                <QrCode
                  text={rikkaHubCode(address.proxy, hostKey, model ? [model] : [])}
                  label={t("connect-code-rikkahub")}
                />
              ) : (
                <div class="row">
                  <Button icon={KeyRound} onClick={onMakeKey}>
                    {t("connect-show-code")}
                  </Button>
                </div>
              )}
              <p class="muted">{t("connect-rikkahub-about")}</p>
              <CopyBox label={t("connect-phone-address")} value={`${address.proxy}/v1`} />
              {hostKey && <CopyBox label={t("connect-phone-key")} value={hostKey} />}
            </div>
          </div>
          {addresses.length > 1 && (
            <ChoiceField
              label={t("connect-network")}
              hint={t("connect-network-hint")}
              value={address.proxy}
              onChange={choose}
              choices={addresses.map(({ proxy }) => [proxy, new URL(proxy).hostname] as const)}
            />
          )}
          <p class="muted">{t("connect-phone-trouble")}</p>
        </>
      )}
    </Panel>
  );
}

function StageCode({ address, playable }: { address: Address; playable: string[] }) {
  const stories = useQuery({ queryKey: ["own-stories"], queryFn: readOwnStories, ...FOLLOW });
  const [chosen, choose] = useState<string>();
  const story = stories.data?.find(({ id }) => id === chosen) ?? stories.data?.[0];
  const link = story && (address.stage ? address.stage + new URL(story.stage_url).pathname : story.stage_url);
  const choices = [
    ...(story ? [] : [[{}, ""] as const]),
    ...(stories.data ?? []).map((each) => [{ id: each.id }, `${titleOf(each)} · ${formatAgo(each.used_ms)}`] as const),
    ...playable.map((profile) => [{ profile }, t("connect-new-story", { name: profile })] as const),
  ];

  async function pick({ id, profile }: { id?: string; profile?: string }) {
    try {
      choose(profile ? await beginStory(profile) : id);
    } catch (error) {
      toast(error);
    }
  }

  return (
    <div class="stack">
      <h3>{t("connect-stage")}</h3>
      {stories.error && <Notice tone="danger">{stories.error.message}</Notice>}
      {link && <QrCode text={link} label={t("connect-code-stage")} />}
      <p class="muted">{t(story || playable.length > 0 ? "connect-stage-about" : "connect-no-profile")}</p>
      {choices.length > 1 && (
        <ChoiceField label={t("connect-story")} value={story && { id: story.id }} onChange={pick} choices={choices} />
      )}
      {link && <CopyBox label={t("connect-stage-link")} value={link} />}
    </div>
  );
}
