// Profiles, groups and the defaults.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible } from "./accessibility.js";
import { answer, box, button, link, openAt, pick, tidyUp } from "./console-helpers.js";
import { card, eventually, startWorld } from "./harness.js";

const world = await startWorld();
tidyUp(world);

const add = (filename, content) => world.admin("POST", `library?filename=${filename}`, content);
const setting = (page, label) => page.locator(".setting", { has: page.getByLabel(label) });

async function save(page) {
  await button(page, "Save").click();
  await page.getByText("Saved. In a story under way").waitFor();
}

async function saveNew(page, name) {
  await button(page, "Save").click();
  await page.getByRole("heading", { name, level: 1 }).waitFor();
}

test("a new profile never takes another's name, and plays", async () => {
  const { id, name } = await add("a.json", card({}));
  await add("Tides.json", { entries: [{ content: "TIDE-LORE", constant: true }] });
  const page = await openAt(world, "new-profile");
  await box(page, "Name").fill(id);
  await pick(page, "Choose a card", name);
  await pick(page, "Add a world book", "Tides");
  assert.equal(await page.evaluate(() => document.activeElement.textContent), "Add a world book");
  await box(page, "Your name").fill("Wren");
  await button(page, "Save").click();
  await page.getByText("There is already a profile named").waitFor();
  assert.deepEqual((await world.admin("GET", `profiles/${id}`)).books, []);

  await box(page, "Name").fill(id.toUpperCase());
  await box(page, "Name").press("Enter");
  await page.getByText(`named “${id}”. Choose a name that differs by more than case`).waitFor();
  await assertAccessible(page);

  await box(page, "Name").fill("night shift");
  await saveNew(page, "night shift");
  await world.chatWith("night shift").say("Hello.");
  assert.match(world.prompt(), /Wren[^]*TIDE-LORE/);
});

test("a profile gets a tracker with a sheet of its own, and the inspector shows its call", async () => {
  const { id } = await add("tracked.json", { name: "Tracked", first_mes: "Hello." });
  const page = await openAt(world, `profiles/${id}`);
  await page.getByLabel("Tracker", { exact: true }).selectOption("A sheet of your own");
  await page.getByLabel("Suggested lines").selectOption("2 after each reply");
  await box(page, "Your sheet, as a JSON Schema").waitFor();
  await assertAccessible(page);
  await save(page);
  const chat = world.chatWith(id);
  world.upstream.replies.push("You pay.", JSON.stringify({ changes: { gold: 7 }, choices: ["I leave.", "I stay."] }));
  assert.match(await chat.say("I pay."), /10 → 7[^]*I stay\./);
  const inspector = await openAt(world, `sessions/${chat.session}`);
  await button(inspector, "Inspect").last().click();
  await inspector.getByRole("region", { name: "The tracker’s call" }).getByText('"gold":7').waitFor();
});

test("a profile follows the defaults, departs from them, and returns to them", async () => {
  const { id } = await add("b.json", card({}));
  const book = await add("Everywhere.json", { entries: [{ content: "GLOBAL-LORE", constant: true }] });
  const persona = await add("Ash.json", { type: "persona", name: "Ash", description: "A courier." });
  const profile = () => world.admin("GET", `profiles/${id}`);
  let page = await openAt(world, "defaults");
  await pick(page, "Add a world book", "Everywhere");
  await pick(page, "Choose a persona", "Ash");
  await page.getByLabel("A game's state").selectOption("A table of all of it");
  await page.getByLabel("Language of commands").selectOption({ index: 2 });
  await save(page);
  assert.deepEqual([(await profile()).persona_id, (await profile()).language], [persona.id, "zh"]);
  await assertAccessible(page);

  page = await openAt(world, `profiles/${id}`);
  await button(page, "Remove Everywhere").click();
  await button(page, "Remove Ash").click();
  await page.getByLabel("A game's state").selectOption("Is not shown");
  await save(page);
  let stored = await profile();
  assert.deepEqual([stored.books, stored.status, stored.persona.name], [[], "off", ""]);

  await button(setting(page, "A game's state"), "Use the default").click();
  await button(page.locator(".setting", { hasText: "World books" }), "Use the default").click();
  await button(setting(page, "Your name"), "Use the default").click();
  await save(page);
  stored = await profile();
  assert.deepEqual(
    [stored.books, stored.status, stored.persona.name, stored.own],
    [[book.id], "full", "Ash", ["card"]],
  );

  page = await openAt(world, "defaults");
  await button(setting(page, "A game's state"), "Reset").click();
  await save(page);
  assert.equal(await page.getByLabel("A game's state").locator(":checked").textContent(), "One line of what changed");
  await world.admin("PUT", "defaults", {});
});

test("a module is switched for one profile, and a stale save asks first", async () => {
  const steps = [
    { identifier: "v1.rhyme", enabled: false },
    { identifier: "chatHistory", enabled: true },
  ];
  const prompts = [{ identifier: "v1.rhyme", name: "Rhyme", role: "system", content: "IN-RHYME" }];
  const preset = await add("Verse.json", { prompts, prompt_order: [{ character_id: 100001, order: steps }] });
  const { id } = await add("c.json", card({}));
  const page = await openAt(world, `profiles/${id}`);
  await pick(page, "Choose a preset", preset.name);
  await page.getByText("Switch the preset's modules").click();
  await page.getByLabel("Rhyme").check();
  await world.admin("PUT", `profiles/${id}`, { card: id, tools: true });
  await button(page, "Save").click();
  await page.getByRole("dialog").getByText("tools: true").waitFor();
  await answer(page, "Save mine");
  await eventually(async () => assert.equal((await world.admin("GET", `profiles/${id}`)).preset, preset.id));
  await world.chatWith(id).say("Hello.");
  assert.match(world.prompt(), /IN-RHYME/);
});

test("a group is built from portraits, in order and with its members' settings", async () => {
  for (const name of ["Alder", "Birch", "Cedar"]) await add(`${name}.json`, { name, first_mes: `${name} waves.` });
  const page = await openAt(world, "profiles");
  await link(page, "New group").click();
  await box(page, "Name").fill("copse");
  await button(page, "Save").click();
  await page.getByText("Not saved. Choose at least one member.").waitFor();

  await button(page, "Choose members").click();
  for (const name of ["Cedar", "Alder", "Birch"]) await page.getByRole("dialog").getByRole("button", { name }).click();
  await page.getByText("3 cards chosen").waitFor();
  await answer(page, "Done");
  await button(page, "Move Alder earlier").click();
  await page.getByRole("group", { name: "Cedar" }).getByLabel("Muted").check();
  await page.getByRole("group", { name: "Birch" }).getByLabel("Speaks unasked").selectOption("Seldom");
  await page.getByLabel("Who speaks").selectOption("Everyone, in order");
  await assertAccessible(page);
  await saveNew(page, "copse");
  const { members, group } = await world.admin("GET", "profiles/copse");
  assert.deepEqual(members, [
    { card: "alder", muted: false, talkativeness: null },
    { card: "cedar", muted: true, talkativeness: null },
    { card: "birch", muted: false, talkativeness: 0.25 },
  ]);
  assert.deepEqual(group, { order: "list", mode: "join", max_speakers: null });

  await button(page, "Remove Cedar").click();
  await save(page);
  assert.equal((await world.admin("GET", "profiles/copse")).members.length, 2);
});

test("the folded settings are saved one by one", async () => {
  const { id } = await add("d.json", card({}));
  const page = await openAt(world, `profiles/${id}`);
  for (const fold of ["Lore", "Prompt", "Author's note and variables"])
    await page.getByText(fold, { exact: true }).click();
  await page.getByLabel("Messages to search for keys").fill("7");
  await page.getByLabel("Order of the prompt").selectOption("Exactly SillyTavern's");
  await box(page, "Author's note of a new story").fill("Keep it brief.");
  await save(page);
  const { own, world_info: lore, note } = await world.admin("GET", `profiles/${id}`);
  assert.deepEqual(own.sort(), ["card", "layout", "note", "world_info.scan_depth"]);
  assert.deepEqual([lore.scan_depth, note.text, note.depth], [7, "Keep it brief.", 4]);
  await assertAccessible(page);
});

test("the list names a profile's card, finds it by that, and loses it once it is deleted", async () => {
  const { id } = await add("e.json", { name: "Quillon Vane", first_mes: "Hello." });
  await world.admin("PUT", "profiles/evening", { card: id });
  const page = await openAt(world, "profiles");
  await page.getByRole("searchbox").fill("vane quillon");
  await eventually(async () => assert.equal(await page.locator(".line").count(), 2));
  await assertAccessible(page);
  await page.getByRole("link", { name: "evening Quillon Vane" }).click();
  await button(page, "Delete").click();
  await answer(page, "Delete");
  await button(page, `Play ${id}`).waitFor();
  assert.equal(await button(page, "Play evening").count(), 0);
});

test("a form, a card's page and its editor fit a phone in one column, and an untouched form can be left", async () => {
  const id = await world.add({ name: "Narrow", first_mes: "Hello." });
  const page = await openAt(world, "help", { viewport: { width: 390, height: 800 } });
  const headings = { "new-group": "New group", [`library/${id}`]: "Narrow", [`edit/${id}`]: "Edit Narrow" };
  for (const [route, name] of Object.entries(headings)) {
    await page.evaluate((route) => (location.hash = `#/${route}`), route);
    await page.getByRole("heading", { name, exact: true }).waitFor();
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
    // A panel with no column beside it has the same margin on both sides.
    const { x, width } = await page.locator("main .panel").first().boundingBox();
    assert.equal(Math.round(x), Math.round(390 - x - width), route);
  }
});

test("a slow answer for the first page does not take the reader from the page they went to", async () => {
  const page = await openAt(world, "help");
  await page.getByRole("heading", { name: "Help" }).waitFor();
  const held = new Promise((resolve) => page.route("**/upstreams", resolve, { times: 1 }));
  await page.evaluate(() => (location.hash = "#/"));
  const route = await held;
  await link(page, "Stories").click();
  await page.getByRole("heading", { name: "Stories", exact: true }).waitFor();
  await Promise.all([page.waitForEvent("requestfinished", (done) => done === route.request()), route.continue()]);
  await page.evaluate(() => fetch("/healthz"));
  assert.equal(new URL(page.url()).hash, "#/sessions");
});
