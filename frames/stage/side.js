// The drawer beside the story: its state, its scripts, and how the stage looks.

import { fill, find, h } from "../common/dom.js";
import { keepPreference, readPreference } from "../common/preferences.js";
import { LANGUAGES, language, languageName, setLanguage, t } from "../common/words.js";
import { stateView } from "./state-view.js";
import { story } from "./story.js";

const PICTURE_KEY = "agentrp-stage-picture";
const DRAWER_KEY = "agentrp-stage-drawer";
/** How the portrait can be shown. The first is the default. */
const PICTURE_MODES = ["beside", "backdrop", "none"];
/** As in stage.css. Below this width the drawer covers the story. */
const hasRoom = matchMedia("(width >= 60rem)");

/** @type {HTMLElement} */
const drawer = find("#side");
/** @type {HTMLButtonElement} */
const toggle = find("#toggle");
/** @type {HTMLSelectElement} */
const languages = find("#language");
/** @type {HTMLSelectElement} */
const pictures = find("#picture");

/** @param {boolean} isOpen */
function setOpen(isOpen) {
  drawer.hidden = !isOpen;
  toggle.ariaExpanded = String(isOpen);
  if (hasRoom.matches) keepPreference(DRAWER_KEY, isOpen ? "open" : "closed");
}

/** Shows the view's title and state. */
export function updateSide() {
  const { title, members, variables } = story.view;
  const names = new Intl.ListFormat(language()).format(members.map(({ name }) => name));
  document.title = names || title;
  find("#title").textContent = document.title;
  const state = variables.message.stat_data;
  find("#state").hidden = !state;
  fill(find("#values"), state ? stateView(state) : null);
}

/** Words the drawer's choices in the page's language. */
export function labelChoices() {
  for (const option of pictures.options) option.text = t(`story-picture-${option.value}`);
  languages.value = language();
}

fill(
  languages,
  LANGUAGES.map((value) => h("option", { value, lang: value }, languageName(value))),
);
languages.onchange = () => setLanguage(languages.value);

fill(
  pictures,
  PICTURE_MODES.map((value) => h("option", { value })),
);
pictures.value = PICTURE_MODES.find((mode) => mode === readPreference(PICTURE_KEY)) ?? PICTURE_MODES[0];
document.body.dataset.picture = pictures.value;
pictures.onchange = () => {
  document.body.dataset.picture = pictures.value;
  keepPreference(PICTURE_KEY, pictures.value);
};

toggle.onclick = () => setOpen(toggle.ariaExpanded !== "true");
for (const element of [drawer, toggle]) {
  element.onkeydown = ({ key }) => {
    if (key !== "Escape") return;
    setOpen(false);
    toggle.focus();
  };
}
setOpen(hasRoom.matches && readPreference(DRAWER_KEY) === "open");
