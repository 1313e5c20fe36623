// Showing a key, for the only time.

import { KeyRound } from "lucide-preact";
import { type Schemas, t } from "../shell/index.ts";
import { CopyBox, Panel } from "../widgets/index.ts";

export type NewKey = Schemas["NewKey"];

export function PlayerKeyPanel({ made: { name, key } }: { made: NewKey }) {
  return (
    <Panel class="new-key" title={t("new-key-player", { name })} icon={KeyRound} about={t("new-key-player-about")}>
      <CopyBox label={t("new-key-key")} value={key} />
      <CopyBox label={t("new-key-base-url")} value={`${location.origin}/v1`} />
      <CopyBox label={t("new-key-page")} value={`${location.origin}/player`} />
    </Panel>
  );
}

export function HostKeyPanel({ made: { name, key } }: { made: NewKey }) {
  return (
    <Panel class="new-key" title={t("new-key-host", { name })} icon={KeyRound} about={t("new-key-host-about")}>
      <CopyBox label={t("new-key-key")} value={key} />
      <CopyBox label={t("new-key-base-url")} value={`${location.origin}/v1`} />
    </Panel>
  );
}
