// A group's members, and the settings of who speaks.

import { fill, h } from "../../common/dom.js";
import { binder, membersOf } from "../forms/binding.js";
import { choiceField, fields, flagField, numberField } from "../forms/fields.js";
import { tileFace } from "../library/listing.js";
import { pickCards } from "../library/picker.js";
import { api, path } from "../shell/api.js";
import { action } from "../widgets/buttons.js";
import { refill } from "../widgets/focus.js";
import { note, panel, row, stack } from "../widgets/layout.js";

/** @typedef {import("../shell/api.js").Dict} Dict */
/** @typedef {import("../forms/binding.js").Binding} Binding */

/** @type {[unknown, string][]} */
const SPEAKING_ORDERS = [
  ["natural", "Whoever is mentioned, and others by chance"],
  ["list", "Everyone, in order"],
  ["pooled", "One who has not spoken yet"],
  ["manual", "Only who is called with /rp next"],
];

/** @type {[unknown, string][]} */
const MODES = [
  ["join", "Every member's card, which caches better"],
  ["swap", "Only the speaker's card"],
];

/** @type {[unknown, string][]} The chance of speaking when not mentioned. */
const TALKATIVENESS = [
  [null, "As the card says"],
  [0, "Never"],
  [0.25, "Seldom"],
  [0.5, "Half the time"],
  [0.75, "Often"],
  [1, "Always"],
];

/** @type {(id: string) => HTMLElement} The card's portrait and name, once they have loaded. */
function memberFace(id) {
  const face = h("a", { class: "face", href: path`#/library/${id}` }, tileFace({ id, name: id }));
  const failed = (/** @type {import("../../common/request.js").RequestError} */ { status, message }) =>
    face.append(h("div", { class: "error" }, status === 404 ? "It is no longer in the library." : message));
  api(path`library/${id}`).then((card) => fill(face, tileFace(card)), failed);
  return face;
}

/** @type {(stored: Binding) => HTMLElement} */
function membersField(stored) {
  const box = stack();
  /** @type {Map<string, HTMLElement>} Kept, so that a change does not load the portraits again. */
  const faces = new Map();
  const members = () => /** @type {Dict[]} */ (stored.get());
  const set = (/** @type {Dict[]} */ list) => {
    stored.set(list);
    show();
  };

  async function choose() {
    const known = new Map(members().map((member) => [member.card, member]));
    const ids = await pickCards("Choose the members", [...known.keys()]);
    if (ids) set(ids.map((card) => known.get(card) ?? { card }));
  }

  /** @type {(member: Dict, place: number) => HTMLElement} */
  function memberTile(member, place) {
    const { card } = member;
    const at = binder(member, () => stored.set(members()));
    const others = () => members().toSpliced(place, 1);
    const moveEarlier = () => set(others().toSpliced(place - 1, 0, member));
    faces.set(card, faces.get(card) ?? memberFace(card));
    return h(
      "div",
      { class: "tile panel group-member", role: "group", ariaLabel: card },
      faces.get(card),
      h(
        "div",
        {},
        choiceField("Speaks unasked", at("talkativeness"), TALKATIVENESS),
        flagField("Muted", at("muted")),
        row(
          place > 0 && action("Earlier", moveEarlier, { class: "link", ariaLabel: `Move ${card} earlier` }),
          action("Remove", () => set(others()), { class: "link", ariaLabel: `Remove ${card}` }),
        ),
      ),
    );
  }

  function show() {
    refill(
      box,
      members().length > 0
        ? h("div", { class: "tiles" }, members().map(memberTile))
        : h("p", { class: "muted blocks-saving" }, "Choose at least one member."),
      row(action("Choose members", choose)),
    );
  }

  show();
  return box;
}

/** @type {(stored: Binding) => HTMLElement} */
function speakingFields(stored) {
  const at = membersOf(stored);
  return fields(
    choiceField("Who speaks", at("order"), SPEAKING_ORDERS),
    choiceField("The model reads", at("mode"), MODES),
    numberField("Most speakers in a reply", at("max_speakers"), { min: 1, step: 1, placeholder: "No limit" }),
  );
}

/** @type {(settings: import("./inheritance.js").Settings) => HTMLElement} */
export const groupPanel = (settings) =>
  panel(
    "Members",
    stack(
      note("These cards share one chat. Each one who speaks is a call to the model."),
      membersField(settings.at("members")),
      settings.field("group", speakingFields),
    ),
  );
