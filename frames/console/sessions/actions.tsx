// What can be done with a whole Session. Each action reads it afresh, since the page may be a few seconds behind.

import { Download, Pencil, Play, Trash2 } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import { FormDialog, TextField } from "../forms/index.ts";
import { GiveButton } from "../players/gifts.tsx";
import { api, download, pageExit, RequestError, t, useParam } from "../shell/index.ts";
import { ask, Button, confirm, IconButton, LinkButton, Notice, showDialog } from "../widgets/index.ts";
import { titleOf } from "./cast.tsx";
import { about, readSummary, readWindow, type Session } from "./queries.ts";

const MOST_TITLE_LENGTH = 200;

export function SessionActions({ session }: { session: Session }) {
  const [message] = useParam("message");
  /** How many messages the Session had when this page last exported its current story. */
  const exported = useRef<number>();

  async function exportStory() {
    const latest = await readSummary(session.id);
    const branch = latest.has_forks ? await chooseBranch(session.id, message) : {};
    if (!branch) return;
    await download(api.GET("/sessions/{id}/export", { ...about(session.id, branch), parseAs: "stream" }));
    if (branch.node === undefined) exported.current = latest.message_count;
  }

  const rename = () => void showDialog((close) => <RenameDialog session={session} onClose={close} />);
  return (
    <div class="row session-actions">
      <LinkButton href={session.stage_url} target="_blank" rel="noreferrer" kind="primary" icon={Play}>
        {t("session-continue")}
      </LinkButton>
      <Button icon={Download} onClick={exportStory}>
        {t("session-export")}
      </Button>
      <GiveButton session={session.id} />
      <IconButton icon={Pencil} label={t("session-rename")} onClick={rename} />
      <IconButton
        icon={Trash2}
        class="session-delete"
        label={t("session-delete")}
        onClick={() => remove(session.id, exported.current)}
      />
    </div>
  );
}

function RenameDialog({ session, onClose }: { session: Session; onClose: () => void }) {
  const [title, setTitle] = useState(session.title ?? "");

  async function rename() {
    await api.PATCH("/sessions/{id}", { params: { path: { id: session.id } }, body: { title } });
  }

  return (
    <FormDialog title={t("session-rename-title")} submitLabel={t("session-rename")} onSubmit={rename} onClose={onClose}>
      <TextField
        label={t("session-title")}
        hint={t("session-title-hint")}
        maxLength={MOST_TITLE_LENGTH}
        value={title}
        onChange={setTitle}
        autofocus
      />
    </FormDialog>
  );
}

/** Asks which branch to export. The current one names no node, so it ends wherever the story then stands. */
async function chooseBranch(id: string, message: string): Promise<{ node?: number } | undefined> {
  const current = await readWindow(id, { limit: 0 });
  const read = message ? await readWindow(id, { through: Number(message), limit: 0 }) : current;
  const other = { value: { node: read.end }, label: t("session-export-read", { count: read.total }) };
  return ask<{ node?: number }>({
    title: t("session-export-title"),
    body: t("session-export-body"),
    choices: [
      ...(read.is_current ? [] : [other]),
      { value: {}, label: t("session-export-current", { count: current.total }), kind: "primary" },
    ],
  });
}

/** Deletes no more messages than the question has named. If the story has grown meanwhile, it asks again. */
async function remove(id: string, exported: number | undefined) {
  const leaveFor = pageExit();
  for (let hasGrown = false; ; hasGrown = true) {
    const latest = await readSummary(id);
    if (!(await mayDelete(latest, { exported, hasGrown }))) return;
    try {
      await api.DELETE("/sessions/{id}", about(id, { message_count: latest.message_count }));
      return leaveFor("#/");
    } catch (error) {
      if (!(error instanceof RequestError && error.status === 409)) throw error;
    }
  }
}

function mayDelete(session: Session, { exported, hasGrown }: { exported?: number; hasGrown: boolean }) {
  const count = session.message_count;
  const unexported = count - (exported ?? count);
  const body = (
    <>
      {hasGrown && <Notice tone="warning">{t("session-delete-grown")}</Notice>}
      <p>{t("session-delete-effect", { count })}</p>
      {unexported > 0 && <Notice tone="warning">{t("session-delete-unexported", { count: unexported })}</Notice>}
      {session.has_forks && <p class="muted">{t("session-delete-branches")}</p>}
    </>
  );
  const title = t("session-delete-title", { title: titleOf(session) });
  return confirm({ title, body, action: t("session-delete"), isDangerous: true });
}
