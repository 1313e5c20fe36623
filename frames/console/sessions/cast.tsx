// Who a story is with: its name and its portraits.

import "./session.css";
import { href, t } from "../shell/index.ts";
import { Picture } from "../widgets/index.ts";
import type { ListedSession } from "./queries.ts";

type Story = Pick<ListedSession, "id" | "title" | "profile" | "characters">;

const MOST_PORTRAITS = 4;
const PORTRAIT_WIDTH = 320;

/** A profile with no card plays a character that only the chat client knows. */
export const castOf = ({ characters, profile }: Story) => characters.join(t("session-name-separator")) || profile;

export const titleOf = (story: Story) => story.title || castOf(story);

export const portraitRoute = (id: string, member: number) =>
  href`/sessions/${id}/portrait?member=${member}&width=${PORTRAIT_WIDTH}`;

/** The character's portrait, or those of a group's first members side by side. */
export function CastPicture({ story: { id, characters, profile } }: { story: Story }) {
  return (
    <span class="session-cast">
      {characters.length === 0 && <Picture name={profile} />}
      {characters.slice(0, MOST_PORTRAITS).map((name, member) => (
        <Picture key={member} name={name} route={portraitRoute(id, member)} />
      ))}
    </span>
  );
}
