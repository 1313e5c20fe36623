// Giving a story, an imported chat or a persona to a player.

import { Gift } from "lucide-preact";
import { useState } from "preact/hooks";
import { ChoiceField, FormDialog } from "../forms/index.ts";
import { api, t } from "../shell/index.ts";
import { Button, showDialog, toast } from "../widgets/index.ts";
import { ofPlayer, usePlayers } from "./queries.ts";

type Present = { session: string } | { item: string };

/** It is drawn only if there is someone to give to. */
export function GiveButton(present: Present) {
  const names = (usePlayers().data ?? []).filter(({ revoked }) => !revoked).map(({ name }) => name);
  if (names.length === 0) return null;
  const offer = () => void showDialog((close) => <GiftDialog present={present} names={names} onClose={close} />);
  return (
    <Button icon={Gift} onClick={offer}>
      {t("gift-offer")}
    </Button>
  );
}

function GiftDialog({ present, names, onClose }: { present: Present; names: string[]; onClose: () => void }) {
  const [name, setName] = useState(names[0]);

  async function give() {
    await api.POST("/players/{name}/gifts", { ...ofPlayer(name), body: present });
    toast(t("gift-given", { name }));
  }

  return (
    <FormDialog title={t("gift-title")} submitLabel={t("gift-give")} onSubmit={give} onClose={onClose}>
      <ChoiceField
        label={t("gift-player")}
        hint={t("session" in present ? "gift-story-effect" : "gift-item-effect")}
        choices={names.map((each) => [each, each])}
        value={name}
        onChange={setName}
      />
    </FormDialog>
  );
}
