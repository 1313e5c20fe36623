// The stage's own controls, on a phone's screen. Every click is held as long as a person holds one.

import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { card, eventually, gate, press, startWorld, tap } from "./harness.js";
import { PHONE, assertFits, box, hp, hurt, idle, message, shows } from "./stage-helpers.js";

const world = await startWorld();
afterEach(() => world.closePages());
after(() => world.stop());

/** A story of one turn, played in a chat client and then opened on the stage. */
async function oneTurn() {
  const chat = await world.play(card({ greetings: ["Morning.", "Night."] }));
  await chat.say("I jump.", hurt("You fall.", 10));
  const page = await chat.openStage(PHONE);
  await shows(page, ["Morning.", "I jump.", "You fall."]);
  return { chat, page };
}

/** A click sooner than this is taken for the second half of a double click on Send. */
const waitOutDoubleClick = (page) => page.waitForTimeout(500);

async function send(page, line, reply) {
  if (reply) world.upstream.replies.push(reply);
  await box(page).fill(line);
  await press(page, "Send");
}

test("a regenerate is a swipe with a state of its own, and the client follows the one that is chosen", async () => {
  const { chat, page } = await oneTurn();
  world.upstream.replies.push(hurt("You land.", 1));
  await press(page, "Regenerate");
  await shows(page, ["Morning.", "I jump.", "You land."]);
  assert.doesNotMatch(world.prompt(), /You fall/);
  assert.deepEqual([await hp(chat), await page.locator(".count").innerText()], [49, "2 / 2"]);

  await press(page, "Previous swipe");
  await shows(page, ["Morning.", "I jump.", "You fall."]);
  assert.equal(await hp(chat), 40);
  await press(page, "Next swipe");
  await shows(page, ["Morning.", "I jump.", "You land."]);

  assert.match(await chat.say("I get up.", "Fine."), /taken back[^]*You land\./);
  assert.doesNotMatch(world.prompt(), /You fall/);
  assert.equal(await hp(chat), 49);
});

test("a regenerate that fails leaves the reply in its place", async () => {
  const { chat, page } = await oneTurn();
  world.upstream.replies.push({ status: 400, message: "Out of credit" });
  await press(page, "Regenerate");
  await page.locator("#note", { hasText: "Out of credit" }).waitFor();
  await shows(page, ["Morning.", "I jump.", "You fall."]);
  assert.equal(await chat.say("I get up.", "Fine."), "Fine.");
  assert.equal(await hp(chat), 40);
});

test("a failed turn says why, and trying again sends the line once", async () => {
  const { page } = await oneTurn();
  await send(page, "I climb.", { status: 400, message: "Out of credit" });
  await page.locator("#note", { hasText: "Out of credit" }).waitFor();
  world.upstream.replies.push("You reach the top.");
  await press(page, "Try again");
  await shows(page, ["Morning.", "I jump.", "You fall.", "I climb.", "You reach the top."]);
  assert.equal(world.prompt().split("I climb.").length, 2);
  assert.ok(await page.locator("#note").isHidden());
});

test("an edit changes the text for the model, and not the state", async () => {
  const { chat, page } = await oneTurn();
  await press(message(page, "You fall."), "Edit");
  await page.getByLabel("Message text").fill("You soar.");
  await press(page, "Save");
  await shows(page, ["Morning.", "I jump.", "You soar."]);
  await chat.say("Again.");
  assert.match(world.prompt(), /You soar\./);
  assert.doesNotMatch(world.prompt(), /You fall/);
  assert.equal(await hp(chat), 40);
});

test("deleting the last message takes its update back, and deleting an older one only hides it", async () => {
  const { chat, page } = await oneTurn();
  await send(page, "I climb.", hurt("You slip.", 5));
  await shows(page, ["Morning.", "I jump.", "You fall.", "I climb.", "You slip."]);
  for (const text of ["You slip.", "You fall."]) {
    await press(message(page, text), "Delete");
    await press(page.getByRole("dialog"), "Delete");
    await message(page, text).waitFor({ state: "detached" });
    await idle(page);
    assert.equal(await hp(chat), 40);
  }
  await chat.say("Well?");
  assert.match(world.prompt(), /I climb\./);
  assert.doesNotMatch(world.prompt(), /You slip|You fall/);
});

test("a stopped reply keeps its words and changes nothing until it is continued", async () => {
  const { chat, page } = await oneTurn();
  const rest = gate();
  await send(page, "I climb.", ["The rope holds, ", rest.opened, hurt("never sent", 30)]);
  await page.locator(".draft", { hasText: "The rope holds," }).waitFor();
  await waitOutDoubleClick(page);
  await press(page, "Stop");
  await message(page, "The rope holds,").getByText("unfinished").waitFor();
  rest.open();
  assert.equal(await hp(chat), 40);

  world.upstream.replies.push(hurt("then frays.", 5));
  await press(page, "Continue");
  await message(page, /The rope holds, ?then frays\./).waitFor();
  assert.deepEqual([await hp(chat), await page.locator("article").count()], [35, 5]);
});

test("trying again after a continuation broke off goes on with the reply", async () => {
  const { page } = await oneTurn();
  world.upstream.replies.push([" Far, ", null]);
  await press(page, "Continue");
  await page.locator("#note.failure").waitFor();
  world.upstream.replies.push("very far.");
  await press(page, "Try again");
  await message(page, /You fall\.\s*Far,\s*very far\./).waitFor();
});

test("a hidden message stays on the page and out of the prompt, until it is shown again", async () => {
  const { page } = await oneTurn();
  await press(message(page, "I jump."), "Hide from the model");
  await message(page, "I jump.").getByText("hidden").waitFor();
  await idle(page);
  await send(page, "Well?", "So.");
  await shows(page, ["Morning.", "I jump.", "You fall.", "Well?", "So."]);
  assert.doesNotMatch(world.prompt(), /I jump/);
  await press(message(page, "I jump."), "Show to the model");
  await message(page, "I jump.").getByText("hidden").waitFor({ state: "detached" });
  await idle(page);
  world.upstream.replies.push("Thus.");
  await press(page, "Regenerate");
  await message(page, "Thus.").waitFor();
  assert.match(world.prompt(), /I jump/);
});

test("an update that is typed into an edit gets a note", async () => {
  const { chat, page } = await oneTurn();
  await press(message(page, "You fall."), "Edit");
  await page.getByLabel("Message text").fill(hurt("You soar.", 1));
  await press(page, "Save");
  await page.locator("#note", { hasText: "was not applied" }).waitFor();
  assert.equal(await hp(chat), 40);
});

test("an empty box lets the story go on", async () => {
  const { page } = await oneTurn();
  world.upstream.replies.push("Rain begins.");
  await press(page, "Go on");
  await shows(page, ["Morning.", "I jump.", "You fall.", "Rain begins."]);
  world.upstream.replies.push("Snow begins.");
  await press(page, "Regenerate");
  await shows(page, ["Morning.", "I jump.", "You fall.", "Snow begins."]);
});

test("a double click on Send plays one turn", async () => {
  const { page } = await oneTurn();
  const before = world.upstream.requests.length;
  world.upstream.replies.push("Once.");
  await box(page).fill("I climb.");
  await page.getByRole("button", { name: "Send" }).dblclick({ delay: 90 });
  await shows(page, ["Morning.", "I jump.", "You fall.", "I climb.", "Once."]);
  assert.equal(world.upstream.requests.length, before + 1);
});

test("another greeting begins the story again", async () => {
  const { chat, page } = await oneTurn();
  await press(page, "Greetings");
  await tap(page.getByLabel("Night."));
  await press(page, "Begin with it");
  await shows(page, ["Night."]);
  assert.equal(await hp(chat), 50);
  await press(page, "Previous swipe");
  await shows(page, ["Morning."]);
});

test("commands answer below the story, and a drafted line goes into the box", async () => {
  const { chat, page } = await oneTurn();
  await send(page, "/rp set hp 7");
  await page.locator("#note", { hasText: "7" }).waitFor();
  assert.equal(await hp(chat), 7);

  await waitOutDoubleClick(page);
  await send(page, "/rp impersonate", "I crawl home.");
  await eventually(async () => assert.equal(await box(page).inputValue(), "I crawl home."));
  await shows(page, ["Morning.", "I jump.", "You fall."]);

  await waitOutDoubleClick(page);
  await send(page, "/rp ooc be brief", "Ow.");
  await shows(page, ["Morning.", "I jump.", "You fall.", "Ow."]);
  assert.match(world.prompt(), /be brief/);
});

test("the player is told of an update that was refused", async () => {
  const { page } = await oneTurn();
  await send(page, "I climb.", "Up.\n<UpdateVariable>_.add('no.such.path', 1);</UpdateVariable>");
  await page.locator("#note", { hasText: /^Note: .*game state/ }).waitFor();
});

test("a line that was being typed outlives a reload, and nothing is wider than the phone", async () => {
  const { page } = await oneTurn();
  await box(page).fill("Half a thou");
  await page.reload();
  await shows(page, ["Morning.", "I jump.", "You fall."]);
  assert.equal(await box(page).inputValue(), "Half a thou");
  await assertFits(page);
});

test("eight tabs of one browser all follow the story and can play", async () => {
  const { chat, page } = await oneTurn();
  const tabs = [page];
  while (tabs.length < 8) {
    const tab = await page.context().newPage();
    await tab.goto(page.url());
    tabs.push(tab);
  }
  await send(page, "I climb.", "Seen by all.");
  for (const tab of tabs) await message(tab, "Seen by all.").waitFor();
  await chat.say("And I?", "You too.");
  for (const tab of tabs) await message(tab, "You too.").waitFor();
});
