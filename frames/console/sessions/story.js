// A branch of a Session, to be read.

import { h } from "../../common/dom.js";
import { listOf, path } from "../shell/api.js";
import { action } from "../widgets/buttons.js";
import { refill } from "../widgets/focus.js";
import { money } from "../widgets/format.js";
import { badge, folded, note, row, stack } from "../widgets/layout.js";
import { matches, searchBox } from "../widgets/long-list.js";

/** @typedef {import("../shell/api.js").Dict} Dict */

const FIRST_SHOWN = 50;
const EARLIER_STEP = 200;
const HTML_PAGE = /^(```html|(```\s*)?<(!doctype|html|body))/i;

/** @type {(session: Dict, end: number) => Promise<Dict[]>} The messages down to the node `end`. */
export const storyOf = ({ id }, end) => listOf(path`sessions/${id}/story?node=${end}`);

/** @type {(text: string) => (HTMLElement | string)[]} Only *emphasis* is drawn: markup stays text. */
function emphasised(text) {
  return text.split(/(\*\*[^*\n]+\*\*|\*[^*\n]+\*)/).map((part, index) => {
    if (index % 2 === 0) return part;
    return part.startsWith("**") ? h("strong", {}, part.slice(2, -2)) : h("em", {}, part.slice(1, -1));
  });
}

/** @type {(text: string) => HTMLElement} */
const body = (text) =>
  HTML_PAGE.test(text)
    ? folded("A page of HTML, which the stage draws", () => h("pre", {}, text))
    : h("div", { class: "prose" }, emphasised(text));

/** @type {(node: Dict) => HTMLElement[]} */
function badges({ unseen, hidden, origin, problems }) {
  const all = [
    unseen && badge("played on the stage"),
    hidden && badge("hidden from the model"),
    ["edited", "unfinished"].includes(origin) && badge(origin),
    problems.length > 0 && badge("problem", "error"),
  ];
  return all.filter(Boolean);
}

/**
 * @param {Dict} session
 * @param {import("./branches.js").Branches} branches
 * @param {{end: number}} reading The last message of the branch that is read. Choosing another version changes it.
 * @param {(node: number) => void} inspect
 */
export async function storyView(session, branches, reading, inspect) {
  const story = h("div", { class: "story" });
  const search = searchBox("Find in this story", () => show());
  let messages = await storyOf(session, reading.end);
  let shown = FIRST_SHOWN;

  /** @param {number} node Stays in view, and the story goes on through it. */
  async function readThrough(node) {
    const end = branches.endBelow(node);
    messages = await storyOf(session, end);
    reading.end = end;
    const place = messages.findIndex((message) => message.node === node);
    if (place >= 0) shown = Math.max(shown, messages.length - place);
    show();
  }

  /** @param {Dict} node */
  function versionSwitch(node) {
    const versions = branches.versionsOf(node);
    if (versions.length < 2) return undefined;
    const place = versions.indexOf(node);
    const next = () => readThrough(versions[(place + 1) % versions.length].id);
    const ariaLabel = `Next version of message ${versions[0].id}`;
    return action(`Version ${place + 1} of ${versions.length}`, next, { class: "quiet", ariaLabel });
  }

  /** @param {Dict} message */
  function article({ node: id, role, speaker, text }) {
    const node = branches.byId.get(id) ?? { problems: [] };
    const cost = session.turns[node.turn - 1]?.cost;
    return h(
      "article",
      { class: role },
      row(
        h("strong", {}, speaker ?? (role === "tool" ? "A tool" : "Narrator")),
        h("span", { class: "grow row" }, badges(node)),
        typeof cost === "number" && h("span", { class: "muted" }, `cost ${money(cost)}`),
        versionSwitch(node),
        role !== "user" && action("Inspect", () => inspect(id), { class: "quiet" }),
      ),
      body(text),
    );
  }

  function show() {
    const found = messages.filter(({ text }) => !search.value || matches(search.value, [text]));
    const showEarlier = () => {
      shown += EARLIER_STEP;
      show();
    };
    const back = action("Read the current story", () => readThrough(session.newest));
    refill(
      story,
      found.length > shown && action(`Show earlier messages (${(found.length - shown).toLocaleString()})`, showEarlier),
      found.length > 0 ? found.slice(-shown).map(article) : note("No message."),
      reading.end !== session.newest && row(note("This is a branch that was left."), back),
    );
  }

  show();
  return stack(row(search), story);
}
