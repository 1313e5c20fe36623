// The sign that holds a panel's place until it shows.

import { h } from "../common/dom.js";
import { t } from "../common/words.js";

export const loadingSign = () => h("div", { class: "loading" }, t("story-panel-loading"));
