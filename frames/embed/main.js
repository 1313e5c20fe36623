// The embed: one message's panels, inside a reply in a chat client. It can read that message and its state, and no more.

import { fill, find, h } from "../common/dom.js";
import { request } from "../common/request.js";
import { t } from "../common/words.js";
import { askingHandlers } from "../stage/asking.js";
import { isDeadLink } from "../stage/dead-link.js";
import { parentPage } from "../stage/frame.js";
import { choiceButtons, gamePanel } from "../stage/game-panel.js";
import { mountSection, pictureData, wantsPortrait } from "../stage/panel.js";
import { clientHandlers, setHeight, submit } from "./client.js";

/** What a card gets for `100vh`, since the embed's own height follows the card's. */
const VIEWPORT_HEIGHT = 560;
const base = location.pathname;
const isTrial = base.endsWith("/trial");

document.title = t("frames-embed-title");
parentPage.address = new URL("frame", location.href).href;
parentPage.refusal = () => t(isTrial ? "frames-trial-read-only" : "frames-embed-read-only");
parentPage.handlers = {
  ...askingHandlers,
  ...clientHandlers,
  // No other frame is there to hear it.
  emit() {},
  shareGlobal() {},
  // What a panel writes by itself stays in its frame. Only a write that the player asked for is worth a word.
  variables(_, __, hasGesture) {
    if (hasGesture) throw new Error(parentPage.refusal());
  },
};

/** A long chat has many embeds, and each loads its libraries anew, so one starts only when it comes into sight. */
function inSight() {
  return new Promise((resolve) => {
    const observer = new IntersectionObserver((changes) => {
      if (!changes.some(({ isIntersecting }) => isIntersecting)) return;
      observer.disconnect();
      resolve(undefined);
    });
    observer.observe(document.body);
  });
}

/** Until the panels have a height, the one that the client gave the embed is the best guess. */
function reportHeight() {
  const isStarting = document.querySelector("iframe[data-state=booting]:not([data-content])");
  if (!isStarting) setHeight(Math.ceil(document.body.getBoundingClientRect().height));
}

/** Returns the message of a trial, which is stored nowhere and so comes from the console around this page. */
function messageFromConsole() {
  return new Promise((resolve) => {
    addEventListener("message", ({ source, origin, data }) => {
      // A card's own frame has no origin, and must not get its code run under a policy of its choosing.
      if (source === parent && origin !== "null") resolve(data);
    });
    parent.postMessage({ type: "trial:ready" }, "*");
  });
}

async function show() {
  await inSight();
  /** @type {import("../stage/schemas.d.ts").Schemas["EmbeddedMessage"]} */
  const answer = isTrial ? await messageFromConsole() : await (await request(`${base}/message`)).json();
  const { title, setting, policy, sections, modules, variables, message, messageId, panel, choices } = answer;
  const portrait = wantsPortrait(sections) && !isTrial ? await pictureData(`${base}/portrait`) : undefined;
  const messages = [...Array(messageId), message];
  parentPage.snapshot = async () => ({ setting, messages, variables });
  const plan = { name: title, policy, modules, messageId, details: { portrait, viewportHeight: VIEWPORT_HEIGHT } };
  fill(
    find("main"),
    sections.map((section) => mountSection(section, plan).element),
    // The reply lists the changes itself, just above.
    panel && gamePanel({ ...panel, changes: [] }),
    choices.length > 0 && choiceButtons(choices, submit),
  );
}

/** @param {Error} error */
function showFailure(error) {
  const isDead = isDeadLink(error);
  const words = isDead ? t("frames-embed-dead") : t("frames-embed-failed", { cause: error.message });
  const retry = h("button", { onclick: () => show().catch(showFailure) }, t("frames-embed-retry"));
  fill(find("main"), h("p", { class: "problem", role: "status" }, words), !isDead && retry);
}

await show().catch(showFailure);
new ResizeObserver(reportHeight).observe(document.body);
