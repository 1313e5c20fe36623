// A branch of a Session, to be read.

import "./story.css";
import { ArrowDown } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Schemas, setParams, t, useParam } from "../../shell/index.ts";
import { Button, CopyBox, Loaded, Notice, SearchBox, useSettled } from "../../widgets/index.ts";
import type { Session } from "../queries.ts";
import { Message } from "./message.tsx";
import { useReading } from "./reading.ts";

/** A reader who is this near the page's end is kept there as messages come. */
const NEAR_END_PX = 60;

const isAtEnd = () => scrollY > 0 && scrollY + innerHeight >= document.documentElement.scrollHeight - NEAR_END_PX;
const scrollToEnd = () => scrollTo(0, document.documentElement.scrollHeight);

/** The address holds the `message` that the branch leads through, the words `q` to mark, and those to `find`. */
export function StoryTab({ session }: { session: Session }) {
  const [message] = useParam("message");
  const [marked] = useParam("q");
  const [typed, setTyped] = useParam("find");
  const settled = useSettled(typed);
  const find = typed && settled.trim();
  const through = message ? Number(message) : undefined;
  const { query, showEarlier, showLater } = useReading(session.id, { through, q: find });
  const shown = query.isPlaceholderData ? undefined : query.data;

  const list = useRef<HTMLDivElement>(null);
  const wantsEnd = useRef(false);
  if (through === undefined && !find && isAtEnd()) wantsEnd.current = true;
  useLayoutEffect(() => {
    if (!shown) return;
    if (wantsEnd.current) scrollToEnd();
    wantsEnd.current = false;
  });
  useLayoutEffect(() => {
    if (!shown || find) return;
    list.current?.querySelector("[aria-current]")?.scrollIntoView({ block: marked ? "center" : "nearest" });
  }, [through, find, Boolean(shown)]);

  function readLatest() {
    wantsEnd.current = true;
    setParams({ message: "", q: "", find: "" });
  }

  function drawWindow({ offset, total, data, is_current: isCurrent }: Schemas["StoryWindow"]) {
    const later = total - offset - data.length;
    return (
      <div ref={list} class="stack">
        {offset > 0 && <Button onClick={showEarlier}>{t("session-earlier", { count: offset })}</Button>}
        {data.length === 0 && <p class="muted">{find ? t("session-nothing-found") : t("session-no-messages")}</p>}
        {data.map((each) => (
          <Message
            key={each.node}
            session={session}
            message={each}
            search={find || marked}
            isChosen={each.node === through && !find}
            onShowInStory={find ? () => setParams({ message: String(each.node), q: find, find: "" }) : undefined}
          />
        ))}
        {later > 0 && <Button onClick={showLater}>{t("session-later", { count: later })}</Button>}
        {!isCurrent && (
          <Notice>
            <div class="row">
              <span class="grow">{t("session-branch-left")}</span>
              <Button onClick={readLatest}>{t("session-read-current")}</Button>
            </div>
          </Notice>
        )}
      </div>
    );
  }

  return (
    <div class="stack session-story">
      <div class="row">
        <SearchBox label={t("session-find")} value={typed} onChange={setTyped} />
        <Button icon={ArrowDown} onClick={readLatest}>
          {t("session-latest")}
        </Button>
      </div>
      <Loaded query={query}>{drawWindow}</Loaded>
      <CopyBox label={t("session-resume")} value={`/rp resume ${session.id}`} />
    </div>
  );
}
