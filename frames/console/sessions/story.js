// A branch of a Session, to be read.

import { h } from "../../common/dom.js";
import { api, path } from "../shell/api.js";
import { action } from "../widgets/buttons.js";
import { refill } from "../widgets/focus.js";
import { money, sentence } from "../widgets/format.js";
import { whenSettled } from "../widgets/latest.js";
import { badge, folded, note, row, stack } from "../widgets/layout.js";
import { searchBox } from "../widgets/long-list.js";

/** @typedef {import("../shell/api.js").Dict} Dict */

const FIRST_SHOWN = 50;
const STEP = 200;
const SEARCH_PAUSE_MS = 250;
const HTML_PAGE = /^(```html|(```\s*)?<(!doctype|html|body))/i;

/** @type {(session: Dict, query: Dict) => Promise<Dict>} Fetches some messages of a branch, and where they lie in it. */
export const windowOf = ({ id }, query) => api(`${path`sessions/${id}/messages`}?${new URLSearchParams(query)}`);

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

/** @type {(message: Dict) => HTMLElement[]} */
function badges({ unseen, hidden, origin, has_problems: hasProblems }) {
  const all = [
    unseen && badge("played on the stage"),
    hidden && badge("hidden from the model"),
    ["edited", "unfinished"].includes(origin) && badge(origin),
    hasProblems && badge("problem", "error"),
  ];
  return all.filter(Boolean);
}

/**
 * @param {Dict} session
 * @param {{end: number}} reading The last message of the branch that is read. Choosing another version changes it.
 * @param {(node: number) => void} inspect
 */
export async function storyView(session, reading, inspect) {
  const story = h("div", { class: "story" });
  const search = searchBox("Find in this story", () => find());
  /** @type {(query: Dict) => Promise<Dict>} */
  const load = (query) => windowOf(session, { q: search.value, limit: FIRST_SHOWN, ...query });
  const find = whenSettled(() => load({ node: reading.end }), {
    show,
    fail: (error) => refill(story, h("p", { class: "error", role: "alert" }, sentence(error.message))),
    pauseMs: SEARCH_PAUSE_MS,
  });
  /** @type {Dict} The window that is drawn. */
  let shown;

  /** @param {number} node Stays in view, and the story goes on through it. */
  async function readThrough(node) {
    show(await load({ through: node }));
    const place = shown.data.findIndex((/** @type {Dict} */ message) => message.node === node);
    story.querySelectorAll("article")[place]?.scrollIntoView({ block: "nearest" });
  }

  /** @type {(offset: number, limit: number) => Promise<void>} Adds the messages just before or after those drawn. */
  async function extend(offset, limit) {
    const known = shown;
    const { data } = await load({ node: known.end, offset, limit });
    // Another branch or search may have been chosen meanwhile.
    if (shown !== known) return;
    if (offset < known.offset) show({ ...known, offset, data: [...data, ...known.data] });
    else show({ ...known, data: [...known.data, ...data] });
  }

  /** @param {Dict} version */
  function versionSwitch({ number, count, first, next }) {
    const ariaLabel = `Next version of message ${first}`;
    return action(`Version ${number} of ${count}`, () => readThrough(next), { class: "quiet", ariaLabel });
  }

  /** @param {Dict} message */
  function article(message) {
    const { node: id, role, speaker, text, cost, version } = message;
    return h(
      "article",
      { class: role },
      row(
        h("strong", {}, speaker ?? (role === "tool" ? "A tool" : "Narrator")),
        h("span", { class: "grow row" }, badges(message)),
        typeof cost === "number" && h("span", { class: "muted" }, `cost ${money(cost)}`),
        version && versionSwitch(version),
        role !== "user" && action("Inspect", () => inspect(id), { class: "quiet" }),
      ),
      body(text),
    );
  }

  /** @param {Dict} loaded */
  function show(loaded) {
    shown = loaded;
    const { end, is_current: isCurrent, offset, total, data } = loaded;
    reading.end = end;
    const later = total - offset - data.length;
    const showEarlier = () => extend(Math.max(0, offset - STEP), Math.min(offset, STEP));
    const showLater = () => extend(offset + data.length, STEP);
    const back = action("Read the current story", async () => show(await load({ node: session.newest })));
    refill(
      story,
      offset > 0 && action(`Show earlier messages (${offset.toLocaleString()})`, showEarlier),
      data.length > 0 ? data.map(article) : note("No message."),
      later > 0 && action(`Show later messages (${later.toLocaleString()})`, showLater),
      !isCurrent && end !== session.newest && row(note("This is a branch that was left."), back),
    );
  }

  show(await load({ node: reading.end }));
  return stack(row(search), story);
}
