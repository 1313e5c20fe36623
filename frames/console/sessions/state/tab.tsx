// A Session's variables, as a form.

import "./state.css";
import { useQuery } from "@tanstack/preact-query";
import { Dices } from "lucide-preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { type Bound, DraftForm, JsonField, type JsonObject, member } from "../../forms/index.ts";
import { api, bodyOf, type Schemas, t } from "../../shell/index.ts";
import { Fold, Loaded, Notice, Panel } from "../../widgets/index.ts";
import { ChangeTable, variableName } from "../changes.tsx";
import { useSessionDraft } from "../draft.tsx";
import { type Change, changesBetween } from "../merge.ts";
import { about, type Session } from "../queries.ts";
import { Members } from "./fields.tsx";

const SCOPES = ["chat", "character", "preset", "global", "script"] as const;

/** Each scope under its name, so that a path in it is one that the proxy takes. */
type Variables = Record<(typeof SCOPES)[number], JsonObject> & { message: { stat_data?: JsonObject } };

function variablesOf({ stat_data: game, scopes }: Schemas["SessionState"]): Variables {
  return { ...scopes, message: game ? { stat_data: game } : {} } as Variables;
}

const readState = (id: string) => bodyOf(api.GET("/sessions/{id}/state", about(id)));

export function StateTab({ session: { id } }: { session: Session }) {
  const query = useQuery({ queryKey: ["session", id, "state"], queryFn: () => readState(id) });
  return <Loaded query={query}>{(state) => <StateForm id={id} state={state} />}</Loaded>;
}

function StateForm({ id, state }: { id: string; state: Schemas["SessionState"] }) {
  const draft = useSessionDraft({
    session: id,
    stored: useMemo(() => variablesOf(state), [state]),
    read: () => readState(id).then(variablesOf),
    async write(edited, base, version) {
      const changes = changesBetween(base, edited).map(({ path, value }) => ({ path, value }));
      const call = api.PATCH("/sessions/{id}/state", { ...about(id, { version }), body: { changes } });
      return variablesOf(await bodyOf(call));
    },
    nameOf: variableName,
  });
  const { value = {}, onChange } = member(member(draft, "message"), "stat_data");
  const game = { value, onChange };
  const hasGame = Object.keys(value).length > 0;
  const message = draft.adjusted.length > 0 ? t("state-saved-adjusted") : draft.message;
  return (
    <DraftForm draft={{ ...draft, message }} saveLabel={t("state-save")}>
      <Panel title={t("state-title")} icon={Dices} about={hasGame ? t("state-about") : t("state-none")}>
        <Members {...game} label={t("state-title")} depth={0} />
      </Panel>
      {draft.adjusted.length > 0 && <Adjustments changes={draft.adjusted} />}
      <Panel class="state-more">
        <Fold summary={t("state-others")}>
          <p class="muted">{t("state-others-about")}</p>
          {SCOPES.map((scope) => (
            <fieldset key={scope} class="state-group">
              <legend>{t(`state-scope-${scope}`)}</legend>
              <Members {...member(draft, scope)} label={t(`state-scope-${scope}`)} depth={1} />
            </fieldset>
          ))}
        </Fold>
        <Fold summary={t("state-json")}>
          <ObjectAsJson label={t("state-title")} {...game} />
          {SCOPES.map((scope) => (
            <ObjectAsJson key={scope} label={t(`state-scope-${scope}`)} {...member(draft, scope)} />
          ))}
        </Fold>
      </Panel>
    </DraftForm>
  );
}

/** What the card's schema made of a save. */
function Adjustments({ changes }: { changes: Change[] }) {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => void box.current?.scrollIntoView({ block: "nearest" }), [changes]);
  const headings = { before: t("state-adjusted-sent"), value: t("state-adjusted-stored") };
  return (
    <div ref={box}>
      <Notice tone="warning">
        <p>{t("state-adjusted")}</p>
        <ChangeTable changes={changes} headings={headings} nameOf={variableName} />
      </Notice>
    </div>
  );
}

function ObjectAsJson({ label, value, onChange }: Bound<JsonObject> & { label: string }) {
  // A list is sent as it is, and the proxy says what is wrong with it.
  return <JsonField label={label} value={value} onChange={(json) => onChange(json as JsonObject)} />;
}
