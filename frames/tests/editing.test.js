// Nothing that takes a message out of the story may lose the player's edit to it.

import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { assertAccessible } from "./accessibility.js";
import { card, press, startWorld } from "./harness.js";
import { PHONE, hp, hurt, message, shows } from "./stage-helpers.js";

const world = await startWorld();
afterEach(() => world.closePages());
after(() => world.stop());

const editor = (page) => page.getByLabel("Message text");
const answer = (page, name) => press(page.getByRole("dialog"), name);

async function type(page, old, text) {
  await press(message(page, old), "Edit");
  await editor(page).fill(text);
}

/** A reply with two swipes, of which the second is being edited. */
async function editingASwipe() {
  const chat = await world.play(card({ greetings: ["Morning.", "Night."] }));
  await chat.say("I jump.", "You land.");
  await chat.regenerate(hurt("You fall.", 10));
  const page = await chat.openStage(PHONE);
  await press(message(page, "You fall."), "Edit");
  assert.equal(await editor(page).inputValue(), "You fall.");
  await editor(page).fill("You soar.");
  return { chat, page };
}

test("every move that would replace the message asks first, and Cancel keeps the words", async () => {
  const { page } = await editingASwipe();
  const calls = world.upstream.requests.length;
  for (const move of ["Previous swipe", "Regenerate", "Continue", "Greetings"]) {
    await press(page, move);
    if (move === "Greetings") await answer(page, "Begin with it");
    await page.getByRole("dialog", { name: "Save your edit first?" }).waitFor();
    await answer(page, "Cancel");
    assert.equal(await editor(page).inputValue(), "You soar.");
  }
  assert.deepEqual([await page.locator(".count").innerText(), world.upstream.requests.length], ["2 / 2", calls]);
});

test("an edit that is saved on the way is there after a swipe, a regenerate and a reload", async () => {
  const { chat, page } = await editingASwipe();
  await press(page, "Previous swipe");
  await answer(page, "Save");
  await shows(page, ["Morning.", "I jump.", "You land."]);
  world.upstream.replies.push("You hover.");
  await press(page, "Regenerate");
  await shows(page, ["Morning.", "I jump.", "You hover."]);
  await page.reload();
  await press(page, "Previous swipe");
  await shows(page, ["Morning.", "I jump.", "You soar."]);
  await message(page, "You soar.").getByText("edited").waitFor();
  assert.equal(await hp(chat), 40);
});

test("Discard lets the move go ahead without the edit", async () => {
  const { page } = await editingASwipe();
  await press(page, "Previous swipe");
  await answer(page, "Discard");
  await shows(page, ["Morning.", "I jump.", "You land."]);
  await press(page, "Next swipe");
  await shows(page, ["Morning.", "I jump.", "You fall."]);
  assert.equal(await editor(page).count(), 0);
});

test("an open edit outlives a regenerate in the chat client, and a reload", async () => {
  const { chat, page } = await editingASwipe();
  await chat.regenerate("You vanish.");
  await page.getByText("has left the story").waitFor();
  await page.keyboard.type(" High.");
  await assertAccessible(page);
  await page.reload();
  assert.equal(await editor(page).inputValue(), "You soar. High.");
  await press(page, "Save");
  await editor(page).waitFor({ state: "detached" });
  await press(page, "Previous swipe");
  await shows(page, ["Morning.", "I jump.", "You soar. High."]);
});

test("an open edit says when another tab has changed its message", async () => {
  const { chat, page } = await editingASwipe();
  const other = await chat.openStage();
  await type(other, "You fall.", "You sink.");
  await press(other, "Save");
  await page.getByText("changed elsewhere").waitFor();
  assert.equal(await editor(page).inputValue(), "You soar.");
});

test("an edited greeting is still edited when the player swipes back to it", async () => {
  const chat = await world.play(card({ greetings: ["Morning.", "Night."] }));
  const page = await chat.openStage(PHONE);
  await type(page, "Morning.", "Noon.");
  await press(page, "Next swipe");
  await answer(page, "Save");
  await shows(page, ["Night."]);
  await press(page, "Previous swipe");
  await shows(page, ["Noon."]);
  await chat.say("Hello.", "Hi.");
  assert.match(world.prompt(), /Noon\./);
});
