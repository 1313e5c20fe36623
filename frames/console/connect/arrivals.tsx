// Clients' requests as they arrive, and the cure for each that was turned away.

import { KeyRound, Radar } from "lucide-preact";
import { href, type Schemas, t } from "../shell/index.ts";
import { Badge, Button, CopyBox, formatAgo, Notice, Panel, type Tone } from "../widgets/index.ts";
import { allow, type AllowedList } from "./access.ts";
import type { ClientProps } from "./settings.tsx";

type Request = Schemas["ClientRequest"];

const SHOWN_REQUESTS = 5;
const TONES: Record<Request["outcome"], Tone> = {
  waiting: "accent",
  answered: "good",
  needs_key: "danger",
  failed: "danger",
  abandoned: "warning",
};

export function ArrivalsPanel({ access: { recent }, hostKey, onMakeKey }: ClientProps) {
  async function letIn(list: AllowedList, name: string) {
    await allow(list, [name]);
    if (!hostKey) await onMakeKey();
  }

  const refusal = (list: AllowedList, name: string) => (
    <Notice key={name} tone="warning">
      <div class="row">
        <span class="grow">
          {t(list === "allowed_origins" ? "connect-refused-origin" : "connect-refused-host", { name })}
        </span>
        <Button aria-label={t("connect-allow-named", { name })} onClick={() => letIn(list, name)}>
          {t("connect-allow")}
        </Button>
      </div>
    </Notice>
  );
  const lacksKey = recent.requests[0]?.outcome === "needs_key";
  return (
    <Panel title={t("connect-arrivals")} icon={Radar} about={t("connect-arrivals-about")}>
      {recent.refused_origins.map((name) => refusal("allowed_origins", name))}
      {recent.refused_hosts.map((name) => refusal("allowed_hosts", name))}
      {lacksKey && hostKey && <CopyBox label={t("connect-key-to-paste")} value={hostKey} />}
      {lacksKey && !hostKey && (
        <div class="row">
          <Button kind="primary" icon={KeyRound} onClick={onMakeKey}>
            {t("connect-make-key-for-it")}
          </Button>
        </div>
      )}
      <div class="stack" role="log" aria-label={t("connect-arrivals")}>
        {recent.requests.length === 0 && <p class="muted">{t("connect-nothing-yet")}</p>}
        {recent.requests.slice(0, SHOWN_REQUESTS).map((request, index) => (
          <Arrival key={recent.requests.length - index} request={request} />
        ))}
      </div>
    </Panel>
  );
}

function Arrival({ request }: { request: Request }) {
  const { outcome, origin, host, at_ms: atMs } = request;
  return (
    <div class="stack tight">
      <div class="row">
        <Badge tone={TONES[outcome]}>{t(`connect-outcome-${outcome.replace("_", "-")}`)}</Badge>
        <span class="grow clip">{origin ?? host}</span>
        <span class="muted">{formatAgo(atMs)}</span>
      </div>
      <Detail request={request} />
    </div>
  );
}

function Detail({ request: { outcome, problem, session, is_chat: isChat } }: { request: Request }) {
  if (problem) return <p class="muted">{problem}</p>;
  if (outcome !== "answered") return null;
  if (session) return <a href={href`#/sessions/${session}`}>{t("connect-played")}</a>;
  return <p class="muted">{t(isChat ? "connect-no-story" : "connect-listed-models")}</p>;
}
