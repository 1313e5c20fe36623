// How to point a chat client at the proxy.

import { MessagesSquare } from "lucide-preact";
import { href, isPlayer, t } from "../shell/index.ts";
import { CopyBox, Loaded, Panel } from "../widgets/index.ts";
import { useSetupStatus } from "./status.ts";

export function ConnectPanel({ profile }: { profile?: string }) {
  return (
    <Panel title={t("connect-title")} icon={MessagesSquare} about={t("connect-about")}>
      <CopyBox label={t("connect-base-url")} value={`${location.origin}/v1`} />
      <div class="copy">
        <span class="muted">{t("connect-key")}</span>
        <div>{isPlayer ? t("connect-key-own") : <AdminsKey />}</div>
      </div>
      {profile ? <CopyBox label={t("connect-model")} value={profile} /> : <p class="muted">{t("connect-models")}</p>}
      {!isPlayer && <a href={href`#/connect?model=${profile ?? ""}`}>{t("connect-more")}</a>}
    </Panel>
  );
}

function AdminsKey() {
  const setup = useSetupStatus();
  return (
    <Loaded query={setup}>
      {({ needs_client_key: isNeeded }) => t(isNeeded ? "connect-key-host" : "connect-key-any")}
    </Loaded>
  );
}
