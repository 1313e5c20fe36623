// The stage: joins its parts, follows its Session, and tells the frames what has happened.

import { find } from "../common/dom.js";
import { onLanguageChange } from "../common/words.js";
import { storyHandlers } from "./abilities.js";
import { announce, announceChanges } from "./announce.js";
import { askingHandlers } from "./asking.js";
import { noteBlocked, updateBlocked } from "./blocked.js";
import "./controls.js";
import { isDeadLink, showDeadLink } from "./dead-link.js";
import { follow } from "./follow.js";
import { frames, parentPage } from "./frame.js";
import "./game.js";
import { generationHandlers } from "./generate.js";
import "./home-screen.js";
import "./keys.js";
import { labelPage } from "./labels.js";
import "./members.js";
import "./note.js";
import { play } from "./play.js";
import "./scene.js";
import { forgetStalledScripts, updateScripts } from "./scripts.js";
import { sharedGlobals, sharingHandlers } from "./sharing.js";
import { updateSide } from "./side.js";
import { snapshotFor } from "./snapshot.js";
import { story } from "./story.js";
import "./tools.js";
import { updateTranscript } from "./transcript.js";

parentPage.snapshot = snapshotFor;
parentPage.globals = sharedGlobals;
parentPage.handlers = {
  ...storyHandlers,
  ...askingHandlers,
  ...generationHandlers,
  ...sharingHandlers,
  blocked: noteBlocked,
};

function showView() {
  updateSide();
  updateBlocked();
  updateTranscript();
  updateScripts();
  play.show();
}

labelPage();
play.show();
onLanguageChange(() => {
  labelPage();
  if (!story.view || !find("#story")) return;
  showView();
  // The proxy words a few names. If it is out of reach, the header says so.
  Promise.allSettled([story.refresh()]);
});

story.onChange = async (earlier, cause) => {
  showView();
  await Promise.all([...frames].map((frame) => frame.update(cause)));
  if (earlier) announceChanges(earlier, story.view);
};

let shownVersion = "";

/** @type {(activity: import("./schemas.d.ts").Activity, contact: "kept" | "regained") => Promise<void>} */
async function showActivity({ version, draft }, contact) {
  if (contact === "regained") {
    forgetStalledScripts();
    for (const frame of frames) frame.reviveIfStalled();
  }
  if (contact === "regained" || version !== shownVersion) await story.refresh();
  // A story that a command began has no greeting yet.
  if (!shownVersion && story.view.messages.length === 0) play.act("greet", {});
  shownVersion = version;
  find("#connection").hidden = true;
  const wasWriting = play.draft !== null;
  play.draft = draft;
  play.show();
  play.rejoin();
  if (draft && !wasWriting) announce("generation_started", "normal");
  if (!draft && wasWriting) announce("generation_ended", story.view.messages.length - 1);
}

/** @type {(error: Error) => "retry" | "stop"} */
function showFailure(error) {
  if (isDeadLink(error)) {
    for (const frame of frames) frame.destroy();
    showDeadLink();
    return "stop";
  }
  find("#connection").hidden = false;
  find("#connection").title = error.message;
  return "retry";
}

follow(showActivity, showFailure);
