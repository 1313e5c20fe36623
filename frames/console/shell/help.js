// The console's words, explained.

import { h } from "../../common/dom.js";
import { connectPanel } from "../setup/connect.js";
import { heading, panel } from "../widgets/layout.js";

const WORDS = {
  Card: "A character or a game, in one file: who they are, how a chat opens, and often lore and rules.",
  "World book": "Lore. An entry joins the prompt when one of its keys is mentioned, or always if it is constant.",
  Preset: "The instructions around the card, and the sampling values. Its parts are called modules.",
  "Regex pack": "Find-and-replace rules that change what you see, or what the model reads.",
  Persona: "Who you are in the story. Cards call this {{user}}.",
  Profile: "A card with the books, preset, persona and settings to play it with. Your chat client lists it as a model.",
  Group: "A profile with several cards, who speak in one chat.",
  Defaults: "Settings that every profile has until it sets its own.",
  Session: "One story, with all its branches. It keeps the files that it began with until you send /rp reload.",
  Turn: "One call to the model.",
  State: "A game's variables, such as health or the place. The model's replies change them.",
  Pin: "A fact of yours that is in every prompt, however long the story gets.",
  Chapter: "A summary of a part of the story that no longer fits the model.",
  Stage: "A Session's own page, where the card's status bar and buttons work, and where you can play.",
  Provider: "The service or program that runs the model. The config file calls it an upstream.",
  Token: "What providers count and charge for: about three quarters of an English word.",
  Cache: "Providers charge much less for the start of a prompt that they have just seen. The rest is fresh.",
  Revision: "An item as it was at one save. Any revision can be brought back.",
  Finding: "A likely mistake in a file, such as a misspelt macro.",
};

/** @type {import("./router.js").Page} */
export async function helpPage() {
  const words = Object.entries(WORDS).map(([word, meaning]) => h("div", {}, h("dt", {}, word), h("dd", {}, meaning)));
  return [heading("Help"), await connectPanel(), panel("Words", h("dl", { class: "words" }, words))];
}
