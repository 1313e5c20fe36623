import assert from "node:assert/strict";
import { test } from "node:test";
import { answer, box, button, link, openAt, tab, tidyUp } from "./console-helpers.js";
import { card, eventually, startWorld } from "./harness.js";

const world = await startWorld();
tidyUp(world);

const documentOf = (id) => world.admin("GET", `library/${id}/document`);

async function addCard(fields, parts = {}) {
  const made = card(parts);
  Object.assign(made.data, fields);
  return (await world.admin("POST", "library", made)).id;
}

async function save(page, revision) {
  await button(page, "Save").click();
  await page.getByText(`Saved as revision ${revision}.`).waitFor();
}

async function makeNew(kind) {
  const page = await openAt(world, "library");
  await button(page, "New").click();
  await answer(page, kind);
  return page;
}

async function saveNew(page) {
  await button(page, "Save").click();
  await page.getByRole("heading", { name: /^Edit / }).waitFor();
  return page.url().split("/").at(-1);
}

test("an edit reaches a running chat on /rp reload, and can be compared and restored", async () => {
  const id = await addCard({ description: "She keeps the lihgthouse.", made_up_field: { kept: true } });
  const chat = world.chatWith(id);
  await chat.say("Hello.", "One.");
  const page = await openAt(world, `library/${id}`);
  await link(page, "Edit").click();
  await box(page, "Description").fill("She keeps the lighthouse.");
  await page.getByRole("region", { name: "Prompt" }).getByText("She keeps the lighthouse.").waitFor();
  await save(page, 2);
  assert.deepEqual((await documentOf(id)).data.made_up_field, { kept: true });

  await chat.say("Go on.", "Two.");
  assert.match(world.prompt(), /lihgthouse/);
  await chat.say("/rp reload");
  await chat.say("And?", "Three.");
  assert.match(world.prompt(), /lighthouse/);

  await tab(page, "Revisions").click();
  await button(page, "Compare revision 1").click();
  assert.match(await page.locator(".cm-deletedChunk").textContent(), /lihgthouse/);
  await answer(page, "Restore revision 1");
  await box(page, "Description").getByText("lihgthouse").waitFor();
});

test("a finding leads to its entry, and the trial follows the unsaved text", async () => {
  const entries = [{ comment: "Gulls", keys: ["gull"], content: "They follow {{chra}}.", enabled: true }];
  const page = await openAt(world, `edit/${await addCard({}, { entries })}`);
  await page.getByRole("button", { name: /Gulls/ }).click();
  await box(page, "Text").fill("They follow {{char}}.");
  await page.getByText("No likely mistake was found.").waitFor();
  await box(page, "Keys").fill("tern, /a{1,2}uk/i");
  await box(page, "Sample line").fill("An auk!");
  await page.getByRole("row", { name: /Gulls.*a\{1,2\}uk/ }).waitFor();
});

test("changes are not lost by leaving, by a stale save, or as JSON that is not valid", async () => {
  const id = await addCard({ description: "First." });
  const page = await openAt(world, `edit/${id}`);
  await box(page, "Description").fill("Mine.");
  await link(page, "Sessions").click();
  await answer(page, "Cancel");
  await eventually(() => assert.ok(page.url().endsWith(`#/edit/${id}`)));

  const theirs = await documentOf(id);
  theirs.data.description = "Theirs.";
  await world.admin("PUT", `library/${id}`, theirs);
  await button(page, "Save").click();
  await page.getByRole("dialog").getByText("Theirs").waitFor();
  await answer(page, "Cancel");
  assert.equal((await documentOf(id)).data.description, "Theirs.");
  await button(page, "Save").click();
  await answer(page, "Save mine");
  await page.getByText("Saved as revision 3.").waitFor();
  assert.equal((await documentOf(id)).data.description, "Mine.");

  await tab(page, "Source").click();
  await box(page, "JSON").press("Control+End");
  await page.keyboard.type("}");
  await button(page, "Save").click();
  await page.getByText("Not saved. This is not valid JSON").waitFor();
});

test("a new card gets greetings and a portrait, and plays", async () => {
  const page = await makeNew("Card");
  await box(page, "Name").fill("Heron");
  await tab(page, "Greetings").click();
  await box(page, "First greeting").fill("First light.");
  await button(page, "Add a greeting").click();
  await box(page, "Text").fill("Second light.");
  const id = await saveNew(page);
  const buffer = await page.screenshot({ type: "jpeg", clip: { x: 0, y: 0, width: 60, height: 60 } });
  await page.locator(".portrait input").setInputFiles({ name: "face.jpg", mimeType: "image/jpeg", buffer });
  await page.locator(".portrait img").waitFor();
  await box(page, "Scenario").fill("A marsh.");
  await save(page, 3);
  assert.match(await world.chatWith(id).say("/rp start 2"), /Second light\./);
});

test("a new book, preset, persona and regex pack all reach the prompt", async () => {
  let page = await makeNew("World book");
  await button(page, "Add a lore entry").click();
  await box(page, "Keys").fill("eel");
  await box(page, "Text").fill("EEL-LORE");
  await tab(page, "Book").click();
  await box(page, "Name").fill("Eels");
  const book = await saveNew(page);

  page = await makeNew("Preset");
  await box(page, "Name").fill("Terse");
  await button(page, "Add a module").click();
  await box(page, "Text").fill("BE-TERSE");
  await tab(page, "Sampling").click();
  await page.getByLabel("Temperature").fill("0.3");
  const preset = await saveNew(page);

  page = await makeNew("Persona");
  await box(page, "Name").fill("Wren");
  await box(page, "Description").fill("A-COURIER");
  const persona = await saveNew(page);

  page = await makeNew("Regex pack");
  await box(page, "Name").fill("Swaps");
  await button(page, "Add a rule").click();
  const rule = page.locator(".member[open]");
  await box(rule, "Find").fill("/(b)oat/g");
  await box(rule, "Replace with").fill("$1arge");
  await rule.getByLabel("Your messages").check();
  await rule.getByLabel("Only to what is shown").uncheck();
  await box(rule, "Try the rule on this text").fill("a boat");
  await rule.getByText("a barge").waitFor();
  const pack = await saveNew(page);

  await world.admin("PUT", "profiles/all", { card: await addCard({}), books: [book], preset, persona, regex: [pack] });
  await world.chatWith("all").say("An eel in the boat.");
  for (const text of ["EEL-LORE", "BE-TERSE", "A-COURIER", "in the barge"])
    assert.ok(world.prompt().includes(text), text);
  assert.equal(world.upstream.requests.at(-1).temperature, 0.3);
});
