// One message of a story.

import { EyeOff, Repeat, ScanSearch, TriangleAlert } from "lucide-preact";
import { useMoney } from "../../players/money.ts";
import { setParams, t } from "../../shell/index.ts";
import { Badge, Button, Fold, IconButton, Picture, withEmphasis } from "../../widgets/index.ts";
import { portraitRoute } from "../cast.tsx";
import { Marked } from "../marked.tsx";
import type { Session, WindowMessage } from "../queries.ts";

const HTML_PAGE = /^(```html|(```\s*)?<(!doctype|html|body))/i;

interface MessageProps {
  session: Session;
  message: WindowMessage;
  /** The words to mark. */
  search: string;
  /** Whether the reader has come to it, from a search or from another version. */
  isChosen: boolean;
  /** Set where it stands among others that were found, and not in its place. */
  onShowInStory?: () => void;
}

export function Message({ session, message, search, isChosen, onShowInStory }: MessageProps) {
  const { node, role, speaker, text, cost, version } = message;
  const money = useMoney();
  const name = speaker ?? (role === "tool" ? t("session-tool") : t("session-narrator"));
  return (
    <article class="session-message" data-role={role} aria-current={isChosen ? "location" : undefined}>
      <header class="row">
        <Picture name={name} shape="round" route={role === "assistant" ? routeFor(session, name) : undefined} />
        <strong>{name}</strong>
        <span class="grow row">
          <Badges message={message} />
        </span>
        {cost !== null && <span class="muted">{money(cost)}</span>}
        {onShowInStory && (
          <Button kind="quiet" onClick={onShowInStory}>
            {t("session-show-in-story")}
          </Button>
        )}
        {version && (
          <Button
            kind="quiet"
            icon={Repeat}
            title={t("session-next-version")}
            onClick={() => setParams({ message: String(version.next), q: "", find: "" })}
          >
            {t("session-version", { number: version.number, count: version.count })}
          </Button>
        )}
        {role !== "user" && (
          <IconButton
            icon={ScanSearch}
            label={t("session-inspect")}
            onClick={() => setParams({ tab: "turns", turn: String(node), message: String(node) })}
          />
        )}
      </header>
      <Body text={text} search={search} />
    </article>
  );
}

/** A lone character may speak under a nickname. */
function routeFor({ id, character, characters }: Session, name: string) {
  const member = characters.length === 1 && name === character ? 0 : characters.indexOf(name);
  return member < 0 ? undefined : portraitRoute(id, member);
}

function Badges({ message }: Pick<MessageProps, "message">) {
  return (
    <>
      {message.unseen && <Badge>{t("session-badge-staged")}</Badge>}
      {message.hidden && <Badge icon={EyeOff}>{t("session-badge-hidden")}</Badge>}
      {message.origin === "edited" && <Badge>{t("session-badge-edited")}</Badge>}
      {message.origin === "unfinished" && <Badge tone="warning">{t("session-badge-unfinished")}</Badge>}
      {message.has_problems && (
        <Badge tone="danger" icon={TriangleAlert}>
          {t("session-badge-problem")}
        </Badge>
      )}
    </>
  );
}

/** Only *emphasis* is drawn: markup stays text. */
function Body({ text, search }: { text: string; search: string }) {
  const marked = (part: string) => <Marked text={part} search={search} />;
  if (HTML_PAGE.test(text)) {
    return (
      <Fold summary={t("session-html-page")}>
        <pre>{marked(text)}</pre>
      </Fold>
    );
  }
  return <div class="session-prose text">{withEmphasis(text, marked)}</div>;
}
