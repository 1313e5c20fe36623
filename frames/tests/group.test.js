// A group's stage.

import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { assertAccessible } from "./accessibility.js";
import { card, eventually, press, startWorld, tap } from "./harness.js";
import { PHONE, assertFits, box, hp, hurt, idle, message, shows, withPortrait } from "./stage-helpers.js";

const world = await startWorld();
afterEach(() => world.closePages());
after(() => world.stop());

const GREETINGS = {
  Mira: ["Mira waves.", "{{char}} sleeps."],
  Oren: ["Oren nods.", "Oren snores."],
  Pia: ["Pia hums."],
};
const OPENING = ["Mira waves.", "Oren nods.", "Pia hums."];
let trios = 0;

/** Three members who all answer, in order. */
async function trio(options) {
  const members = [];
  for (const [name, greetings] of Object.entries(GREETINGS)) {
    const content = card({ greetings });
    content.data.nickname = name;
    members.push({ card: await world.add(name === "Pia" ? content : withPortrait(content)) });
  }
  await world.admin("PUT", `profiles/trio-${++trios}`, { members, group: { order: "list" } });
  const chat = world.chatWith(`trio-${trios}`);
  await chat.say("/rp start");
  const page = await chat.openStage(options);
  await shows(page, OPENING);
  return { chat, page };
}

async function say(page, line, ...replies) {
  world.upstream.replies.push(...replies);
  await box(page).fill(line);
  await box(page).press("Enter");
}

test("each speaker has their own display rules, and a tap calls one", async () => {
  const rule = (replaceString) => ({ findRegex: "/WORD/", replaceString, placement: [2], markdownOnly: true });
  const first = await world.admin("POST", "library", card({ rules: [rule("as the first says it")] }));
  const second = await world.admin("POST", "library", card({ rules: [rule("as the second says it")] }));
  await world.admin("PUT", "profiles/pair", {
    members: [{ card: first.id }, { card: second.id }],
    group: { order: "list" },
  });
  const chat = world.chatWith("pair");
  world.upstream.replies.push("One WORD.", "Two WORD.");
  await chat.say("Hello, both.");

  const page = await chat.openStage();
  await page.getByText("One as the first says it.").waitFor();
  await page.getByText("Two as the second says it.").waitFor();
  world.upstream.replies.push("Three WORD.");
  await tap(page.locator("#members").getByRole("button", { name: second.name, exact: true }));
  await page.getByText("Three as the second says it.").waitFor();
  assert.equal(world.upstream.requests.length, 3);
});

test("a tap mutes a member, who looks it and keeps quiet, and another lets them speak", async () => {
  const { page } = await trio();
  const isMuted = (pressed) => page.getByRole("button", { name: "Mute Oren", pressed }).waitFor();
  const look = () => page.locator(".member:has-text('Oren') .avatar").evaluate((each) => getComputedStyle(each).filter);
  for (const pressed of [true, false, true]) {
    await press(page, "Mute Oren");
    await isMuted(pressed);
    await idle(page);
    assert.equal(await look(), pressed ? "grayscale(1)" : "none");
  }
  assert.ok(await page.locator("#note").isHidden());
  await page.keyboard.press("ArrowRight");
  assert.equal(await page.locator(":focus span:last-child").innerText(), "Pia");
  await say(page, "News?", "Fog.", "Rain.");
  await shows(page, [...OPENING, "News?", "Fog.", "Rain."]);
  assert.equal(await message(page, "Rain.").getByRole("heading").innerText(), "Pia");
  await page.reload();
  await isMuted(true);
});

test("one choice of greeting holds for every member, and one with too few uses their first", async () => {
  const { page } = await trio();
  assert.equal(await page.locator(".count").innerText(), "1 / 2");
  await press(page, "Choose a greeting");
  await assertAccessible(page);
  await tap(page.getByLabel(/Mira sleeps\..*Oren snores\..*Pia hums\./));
  await press(page, "Begin with it");
  await shows(page, ["Mira sleeps.", "Oren snores.", "Pia hums."]);
  assert.equal(await page.locator(".count").innerText(), "2 / 2");
  await press(page, "Previous swipe");
  await shows(page, OPENING);
});

test("the last speaker, the round, or the round from one speaker on can be regenerated", async () => {
  const { chat, page } = await trio();
  world.upstream.replies.push(hurt("A1.", 1), hurt("B1.", 2), hurt("C1.", 4));
  await chat.say("News?");
  const shown = (...parts) => shows(page, [...OPENING, "News?", ...parts]);
  await shown("A1.", "B1.", "C1.");

  world.upstream.replies.push("C2.");
  await press(page, "Regenerate Pia");
  await shown("A1.", "B1.", "C2.");
  assert.equal(await hp(chat), 47);
  world.upstream.replies.push("B3.", "C3.");
  await press(message(page, "B1."), "Regenerate from here");
  await shown("A1.", "B3.", "C3.");
  assert.equal(await hp(chat), 49);
  world.upstream.replies.push("A4.", hurt("B4.", 8), "C4.");
  await press(page, "Regenerate the round");
  await shown("A4.", "B4.", "C4.");
  assert.deepEqual((await page.locator(".byline h2").allInnerTexts()).slice(-3), ["Mira", "Oren", "Pia"]);

  assert.match(await chat.say("And?"), /taken back[^]*A4\.[^]*B4\.[^]*C4\./);
  assert.doesNotMatch(world.prompt(), /[ABC][123]\./);
  assert.equal(await hp(chat), 42);
});

test("a round goes back no further than its own request, and stays if its regenerate fails", async () => {
  const { page } = await trio();
  await say(page, "News?", "A1.", "B1.", "C1.");
  const shown = (...parts) => shows(page, [...OPENING, "News?", "A1.", "B1.", "C1.", ...parts]);
  await shown();
  world.upstream.replies.push("A2.", "B2.", "C2.");
  await press(page, "Go on");
  await shown("A2.", "B2.", "C2.");
  world.upstream.replies.push({ status: 400, message: "Out of credit" });
  await press(page, "Regenerate the round");
  await page.locator("#note", { hasText: "Out of credit" }).waitFor();
  await shown("A2.", "B2.", "C2.");
  world.upstream.replies.push("A3.", "B3.", "C3.");
  await press(page, "Try again");
  await shown("A3.", "B3.", "C3.");
});

test("regenerating a round asks before it takes an edit with it", async () => {
  const { page } = await trio();
  await say(page, "News?", "A1.", "B1.", "C1.");
  await shows(page, [...OPENING, "News?", "A1.", "B1.", "C1."]);
  await press(message(page, "A1."), "Edit");
  await page.getByLabel("Message text").fill("Mine.");
  await press(page, "Regenerate the round");
  await press(page.getByRole("dialog"), "Save");
  await press(page.getByRole("dialog", { name: "Replace a reply that you edited?" }), "Cancel");
  await shows(page, [...OPENING, "News?", "Mine.", "B1.", "C1."]);
});

test("the portrait is the latest speaker's, and a group's stage is accessible and fits a phone", async () => {
  const { page } = await trio();
  const portrait = () => page.locator("#portrait").getAttribute("src");
  assert.match(await portrait(), /member-1$/);
  world.upstream.replies.push("Fog.");
  await press(page, "Mira");
  await eventually(async () => assert.match(await portrait(), /member-0$/));
  await idle(page);
  await say(page, "News?", "A1.", "B1.", "C1.");
  await shows(page, [...OPENING, "Fog.", "News?", "A1.", "B1.", "C1."]);
  await press(page, "Mute Oren");
  await page.locator(".is-muted").waitFor();
  await idle(page);
  await assertAccessible(page);
  await page.setViewportSize(PHONE.viewport);
  await assertFits(page);
  await assertAccessible(page);
});
