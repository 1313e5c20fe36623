// Editing a list whose members fold: lore entries, rules, modules, greetings.

import { ask } from "../../common/dialogs.js";
import { fill, h } from "../../common/dom.js";
import { action } from "../widgets/buttons.js";
import { refill } from "../widgets/focus.js";
import { folded, note, row, stack } from "../widgets/layout.js";
import { longList, matches, searchBox } from "../widgets/long-list.js";
import { binder } from "./binding.js";
import { codeField } from "./code.js";

/** @typedef {import("../../common/dom.js").Child} Child */

const SEARCH_FROM = 8;

/**
 * @template Member
 * @param {object} options
 * @param {string} options.noun
 * @param {Member[]} options.members It is changed in place.
 * @param {() => void} options.onChange Called when a member has been changed, added, moved or removed.
 * @param {(member: Member, index: number) => {title: string, detail?: string, isOff?: boolean}} options.describe
 * @param {(member: Member, onChange: () => void) => Child[]} options.edit
 * @param {() => Member} options.make
 * @param {boolean} [options.isOrdered] Whether members can be moved.
 * @param {number} [options.opened] The index of a member to open at once.
 */
export function listEditor({ noun, members, onChange, describe, edit, make, opened, isOrdered = true }) {
  const list = h("div");
  /** @type {Map<Member, HTMLDetailsElement>} */
  const drawn = new Map();
  /** @type {Map<Member, () => void>} */
  const captions = new Map();
  const search = searchBox("Search", () => show());
  search.hidden = members.length < SEARCH_FROM;

  /** @param {Member} [member] One that must be drawn, however far down it is. */
  function show(member) {
    const found = members.filter((each) => !search.value || matches(search.value, [JSON.stringify(each)]));
    const atLeast = Math.max(list.querySelectorAll(".member").length, member ? found.indexOf(member) + 1 : 0);
    const focused = /** @type {HTMLElement} */ (document.activeElement);
    refill(list, found.length > 0 ? longList("members", found, draw, atLeast) : note("None."));
    focused.focus({ preventScroll: true });
    for (const writeCaption of captions.values()) writeCaption();
  }

  /** @param {Member} member */
  function open(member) {
    search.value = "";
    show(member);
    const details = draw(member);
    details.open = true;
    requestAnimationFrame(() => {
      details.querySelector("summary")?.focus();
      details.scrollIntoView({ block: "start" });
    });
  }

  /** @type {(member: Member, by: number) => void} */
  function move(member, by) {
    const from = members.indexOf(member);
    members.splice(from, 1);
    members.splice(Math.max(0, from + by), 0, member);
    onChange();
    show(member);
  }

  /** @param {Member} member */
  async function remove(member) {
    const { title } = describe(member, members.indexOf(member));
    if (!(await ask(`Remove ${title}?`, "It goes when you save.", ["Remove"]))) return;
    members.splice(members.indexOf(member), 1);
    captions.delete(member);
    onChange();
    show();
    add.focus({ preventScroll: true });
  }

  /** @type {(member: Member) => HTMLDetailsElement} */
  function draw(member) {
    const known = drawn.get(member);
    if (known) return known;
    const caption = h("span", { class: "caption" });
    const writeCaption = () => {
      const { title, detail, isOff } = describe(member, members.indexOf(member));
      const state = isOff && h("span", { class: "badge" }, "off");
      fill(caption, h("span", { class: "clip" }, title), state, h("span", { class: "muted clip grow" }, detail));
    };
    const onEdit = () => {
      writeCaption();
      onChange();
    };
    const details = folded(caption, () => [
      ...edit(member, onEdit),
      row(
        isOrdered && [action("Move up", () => move(member, -1)), action("Move down", () => move(member, 1))],
        action("Remove", () => remove(member), { class: "danger" }),
      ),
    ]);
    details.className = "member";
    writeCaption();
    captions.set(member, writeCaption);
    drawn.set(member, details);
    return details;
  }

  const add = action(`Add ${/^[aeiou]/.test(noun) ? "an" : "a"} ${noun}`, () => {
    const member = make();
    members.push(member);
    onChange();
    open(member);
  });
  if (opened !== undefined && opened in members) open(members[opened]);
  else show();
  return stack(row(search, add), list);
}

/**
 * A `listEditor` for a list of texts.
 * @param {import("./binding.js").Binding} stored
 * @param {{noun: string, titleOf: (index: number) => string, opened?: number}} options
 */
export function textsEditor(stored, { noun, titleOf, opened }) {
  /** @type {{text: string}[]} */
  const members = [stored.get() ?? []].flat().map((text) => ({ text }));
  return listEditor({
    noun,
    members,
    opened,
    make: () => ({ text: "" }),
    onChange: () => stored.set(members.map(({ text }) => text)),
    describe: ({ text }, index) => ({ title: titleOf(index), detail: text.slice(0, 200) }),
    edit: (member, onEdit) => [codeField("Text", binder(member, onEdit)("text"))],
  });
}
