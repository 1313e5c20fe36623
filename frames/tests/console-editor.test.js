// Editing an item of the library, and trying it out.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible } from "./accessibility.js";
import { answer, box, button, comeBack, link, openAt, PHONE, tab, tidyUp } from "./console-helpers.js";
import { card, eventually, startWorld } from "./harness.js";

const world = await startWorld();
tidyUp(world);

const documentOf = (id) => world.admin("GET", `library/${id}/document`);
const group = (page, name) => page.getByRole("group", { name, exact: true });
const unfold = (page, title) => page.getByRole("listitem").getByRole("button", { name: title }).first().click();

function addCard(fields, parts = {}) {
  const made = card(parts);
  Object.assign(made.data, fields);
  return world.add(made);
}

async function changeElsewhere(id, fields) {
  const theirs = await documentOf(id);
  Object.assign(theirs.data, fields);
  await world.admin("PUT", `library/${id}`, theirs);
}

async function save(page, revision) {
  await button(page, "Save").click();
  await page.getByText(`Saved as revision ${revision}.`).waitFor();
}

async function makeNew(kind) {
  const page = await openAt(world, "library");
  await button(page, "New").click();
  await page
    .getByRole("dialog")
    .getByRole("link", { name: new RegExp(`^${kind}`) })
    .click();
  return page;
}

async function idOnceSaved(page) {
  await page.getByRole("heading", { name: /^Edit / }).waitFor();
  return page.url().split("/").at(-1);
}

async function saveNew(page) {
  await button(page, "Save").click();
  return idOnceSaved(page);
}

test("an edit reaches a running chat on /rp reload, and can be compared and restored", async () => {
  const id = await addCard({ description: "She keeps the lihgthouse.", made_up_field: { kept: true } });
  const chat = world.chatWith(id);
  await chat.say("Hello.", "One.");
  const page = await openAt(world, `library/${id}`);
  await link(page, "Edit").click();
  await box(page, "Description").fill("She keeps the lighthouse.");
  await page.getByRole("group", { name: "Prompt", exact: true }).getByText("She keeps the lighthouse.").waitFor();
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
  await assertAccessible(page);
  await answer(page, "Restore revision 1");
  await page.getByText("Revision 1 is restored.").waitFor();
  await tab(page, "Character").click();
  await box(page, "Description").getByText("lihgthouse").waitFor();
});

test("only the newest revision is current, after a save, a restore and a save elsewhere", async () => {
  const id = await addCard({ description: "First." });
  const page = await openAt(world, `edit/${id}`);
  async function assertCurrent(revision) {
    await group(page, `Revision ${revision}`).getByText("Current").waitFor();
    assert.equal(await page.getByText("Current", { exact: true }).count(), 1);
    assert.equal(await button(page, `Restore revision ${revision}`).count(), 0);
  }
  await box(page, "Description").fill("Second.");
  await tab(page, "Revisions").click();
  await assertCurrent(1);
  await save(page, 2);
  await assertCurrent(2);

  await box(page, "Name").fill("Unsaved");
  await button(page, "Restore revision 1").click();
  await answer(page, "Discard changes");
  await assertCurrent(3);
  await eventually(async () => assert.match(await box(page, "Name").inputValue(), /^Card/));

  await changeElsewhere(id, { description: "Fourth." });
  await comeBack(page);
  await assertCurrent(4);
});

test("a finding leads to its entry, and the trial follows the unsaved text", async () => {
  const entries = [{ comment: "Gulls", keys: ["gull"], content: "They follow {{chra}}.", enabled: true }];
  const page = await openAt(world, `edit/${await addCard({}, { entries })}`);
  await page.getByRole("button", { name: /Gulls/ }).click();
  await box(page, "Text").fill("They follow {{char}}.");
  await page.getByText("No likely mistake was found.").waitFor();
  await box(page, "Keys").fill("tern, /a{1,2}uk/i");
  await box(page, "Sample line").fill("An auk!");
  await group(page, "In the prompt")
    .getByText(/a\{1,2\}uk/)
    .waitFor();
});

test("changes are not lost by leaving, by a stale save, or as JSON that is not valid", async () => {
  const id = await addCard({ description: "First." });
  const page = await openAt(world, `edit/${id}`);
  await box(page, "Description").fill("Mine.");
  await link(page, "Stories").click();
  await answer(page, "Cancel");
  await eventually(() => assert.ok(page.url().endsWith(`#/edit/${id}`)));

  await changeElsewhere(id, { description: "Theirs." });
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
  assert.equal(await box(page, "Name").isEditable(), false);
  await tab(page, "About").click();
  await answer(page, "Cancel");
  await link(page, "Back to its page").click();
  await answer(page, "Cancel");
  await box(page, "JSON").press("Backspace");
  await page.getByText("This is not valid JSON").first().waitFor({ state: "hidden" });
});

test("a form follows a save elsewhere until it has changes of its own, which Discard drops", async () => {
  const id = await addCard({ description: "First." });
  const page = await openAt(world, `edit/${id}`);
  await box(page, "Description").getByText("First.").waitFor();
  await changeElsewhere(id, { description: "Second." });
  await comeBack(page);
  await box(page, "Description").getByText("Second.").waitFor();

  await box(page, "Description").fill("Mine.");
  await changeElsewhere(id, { name: "Renamed", description: "Third." });
  await comeBack(page);
  await page.getByRole("heading", { name: "Edit Renamed" }).waitFor();
  assert.equal(await box(page, "Description").textContent(), "Mine.");

  await button(page, "Discard").click();
  await answer(page, "Discard changes");
  await box(page, "Description").getByText("Third.").waitFor();
});

test("a new card gets greetings and a portrait, and plays", async () => {
  const page = await makeNew("Card");
  await box(page, "Name").fill("Heron");
  await tab(page, "Greetings").click();
  await box(page, "First greeting").fill("First light.");
  await button(page, "Add a greeting").click();
  await box(page, "Text").fill("Second light.");
  const id = await saveNew(page);

  await box(page, "Scenario").fill("A marsh.");
  const buffer = await page.screenshot({ type: "jpeg", clip: { x: 0, y: 0, width: 60, height: 60 } });
  const portrait = group(page, "Portrait");
  await portrait.locator("input").setInputFiles({ name: "face.jpg", mimeType: "image/jpeg", buffer });
  await portrait.locator("img").waitFor();
  await box(page, "Scenario").press("Control+s");
  await page.getByText("Saved as revision 3.").waitFor();
  assert.equal((await documentOf(id)).data.scenario, "A marsh.");
  assert.match(await world.chatWith(id).say("/rp start 2"), /Second light\./);
});

test("a new book, preset, persona and regex pack all reach the prompt", async () => {
  let page = await makeNew("World book");
  await box(page, "Name").fill("Eels");
  await button(page, "Add a lore entry").click();
  await box(page, "Keys").fill("eel");
  await box(page, "Text").fill("EEL-LORE");
  const book = await saveNew(page);

  page = await makeNew("Preset");
  await box(page, "Name").fill("Terse");
  await button(page, "Add a module").click();
  await box(page, "Text").fill("BE-TERSE");
  await tab(page, "Sampling").click();
  await page.getByLabel("Temperature").pressSequentially("0.03");
  const preset = await saveNew(page);

  page = await makeNew("Persona");
  await box(page, "Name").fill("Wren");
  await box(page, "Description").fill("A-COURIER");
  const persona = await saveNew(page);

  page = await makeNew("Regex pack");
  await box(page, "Name").fill("Swaps");
  await button(page, "Add a rule").click();
  await box(page, "Find").fill("/(b)oat/g");
  await box(page, "Replace with").fill("$1arge");
  await page.getByLabel("Your messages").check();
  await page.getByLabel("Only to what is shown").uncheck();
  await box(page, "Try the rule on this text").fill("a boat");
  await page.getByText("a barge").waitFor();
  const pack = await saveNew(page);

  await world.admin("PUT", "profiles/all", { card: await addCard({}), books: [book], preset, persona, regex: [pack] });
  await world.chatWith("all").say("An eel in the boat.");
  for (const text of ["EEL-LORE", "BE-TERSE", "A-COURIER", "in the barge"])
    assert.ok(world.prompt().includes(text), text);
  assert.equal(world.upstream.requests.at(-1).temperature, 0.03);
});

test("every kind is named where it is made, slash and all, and is renamed there too", async () => {
  const page = await openAt(world, "library");
  for (const kind of ["book", "preset", "card", "persona", "regex", "script"]) {
    await page.goto(`${world.url}/admin#/new/${kind}`);
    await page.getByRole("heading", { name: /^New / }).waitFor();
    await page
      .getByText("No likely mistake was found.")
      .or(page.getByRole("group", { name: "Prompt" }))
      .first()
      .waitFor();
    await box(page, "Name").press("Enter");
    assert.ok(await box(page, "Name").evaluate((input) => input.validity.valueMissing), kind);

    const name = `Sonnet 3.7 / Opus ${kind}`;
    await page.keyboard.type(name);
    await page.keyboard.press("Enter");
    const id = await idOnceSaved(page);
    const item = await world.admin("GET", `library/${id}`);
    assert.deepEqual([item.kind, item.name], [kind, name]);

    await box(page, "Name").fill(`Another ${kind}`);
    await save(page, 2);
    await page.getByRole("heading", { name: `Edit Another ${kind}` }).waitFor();
  }
});

test("a save changes the fields that were touched, and no other", async () => {
  const entry = {
    comment: "Tides",
    keys: ["ebb, flow"],
    content: "One.\r\nTwo.",
    enabled: true,
    odd: [1, { a: null }],
  };
  const rules = [{ scriptName: "Hush", findRegex: "/x/", replaceString: "", placement: [2, 6], minDepth: "3" }];
  const id = await addCard({ unheard_of: { deep: [false] } }, { entries: [entry], rules, scripts: { Dice: "" } });
  const expected = await documentOf(id);
  const page = await openAt(world, `edit/${id}`);
  for (const title of ["Greetings", "Instructions", "Scripts", "About", "Source", "Lore"])
    await tab(page, title).click();
  await unfold(page, "Tides");
  await page.getByText("More settings").click();
  await box(page, "Secondary keys").waitFor();
  assert.equal(await page.getByText("Unsaved changes").count(), 0);

  await box(page, "Title").fill("Currents");
  await box(page, "Keys").press("End");
  await page.keyboard.type(", rip");
  await box(page, "Text").press("Control+End");
  await page.keyboard.type("!");
  await tab(page, "Rules").click();
  await unfold(page, "Hush");
  await page.getByLabel("Your messages").check();
  await save(page, 2);

  const changed = expected.data.character_book.entries[1];
  Object.assign(changed, { comment: "Currents", keys: ["ebb, flow", "rip"], content: "One.\r\nTwo.!" });
  expected.data.extensions.regex_scripts[0].placement = [2, 6, 1];
  assert.deepEqual(await documentOf(id), expected);
});

test("a save keeps every digit of a long number", async () => {
  const file = '{"type": "persona", "name": "Long", "description": "", "author_id": 1234567890123456789}';
  const id = await world.add(Buffer.from(file));
  const page = await openAt(world, `edit/${id}`);
  await box(page, "Name").fill("Longer");
  await page.keyboard.press("Enter");
  await page.getByText(/^Saved/).waitFor();
  await tab(page, "Source").click();
  await page.getByText("1234567890123456789").waitFor();
});

test("a preset's modules are moved and removed, and the orders that are not played stay", async () => {
  const prompts = ["Ash", "Birch", "Cedar", "Unlisted"].map((name) => ({ identifier: name, name, content: name }));
  const steps = (...names) => names.map((identifier) => ({ identifier, enabled: true }));
  const orders = (...played) => [
    { character_id: 100001, order: steps(...played) },
    { character_id: 100000, order: steps("Ash") },
  ];
  const id = await world.add({ prompts, prompt_order: orders("Ash", "Birch", "Cedar", "chatHistory") }, "?name=Trees");
  const page = await openAt(world, `edit/${id}`);
  await unfold(page, "Cedar");
  await button(page, "Up").click();
  await box(group(page, "Cedar"), "Text").fill("Moved");
  for (const name of ["Ash", "Birch"]) {
    await unfold(page, name);
    await button(group(page, name), "Remove").click();
    await answer(page, "Remove");
    if (name === "Ash") await page.getByRole("listitem").first().getByText("Cedar").first().waitFor();
  }
  await save(page, 2);
  assert.deepEqual(await documentOf(id), {
    prompts: [prompts[0], { ...prompts[2], content: "Moved" }, prompts[3]],
    prompt_order: orders("Cedar", "chatHistory"),
  });
});

test("a book of thousands draws one page, is searched, and keeps its entries' keys", async () => {
  const entry = (uid) => ({ uid, key: [`key${uid}`], comment: `Place ${uid}`, content: `It lies ${uid} miles off.` });
  const entries = Object.fromEntries(Array.from({ length: 3000 }, (_, index) => [2 * index, entry(2 * index)]));
  entries[5000].content = "Only {{chra}} knows it.";
  const id = await world.add({ name: "Atlas", entries });
  const expected = await documentOf(id);
  const page = await openAt(world, `edit/${id}`);
  await page.getByText("1–50 of 3,000").waitFor();
  await page.getByRole("region", { name: "Findings" }).getByRole("button").click();
  await box(group(page, "Place 5000"), "Text").fill("Mended.");
  assert.equal(await page.getByRole("tabpanel").getByRole("listitem").count(), 50);

  await page.getByRole("searchbox").fill("miles KEY4242");
  await page.getByRole("searchbox").press("Enter");
  await unfold(page, "Place 4242");
  await button(page, "Remove").click();
  await answer(page, "Remove");
  await button(page, "Add a lore entry").click();
  await box(page, "Title").fill("Last");
  await save(page, 2);

  const { 5999: added, ...kept } = (await documentOf(id)).entries;
  expected.entries[5000].content = "Mended.";
  delete expected.entries[4242];
  assert.deepEqual(kept, expected.entries);
  assert.deepEqual([added.uid, added.comment], [5999, "Last"]);
});

test("every tab of every editor fits a phone and is accessible", async () => {
  const entries = [{ comment: "Gulls", keys: ["gull"], content: "They follow {{chra}}.", constant: true }];
  const rules = [{ scriptName: "Hush", findRegex: "/x/", replaceString: "", placement: [2] }];
  const id = await addCard({}, { greetings: ["One.", "Two."], entries, rules, scripts: { Dice: "1" } });
  const page = await openAt(world, "library", PHONE);
  for (const address of [`edit/${id}`, "new/book", "new/preset", "new/persona", "new/regex", "new/script"]) {
    await page.goto("about:blank");
    await page.goto(`${world.url}/admin#/${address}`);
    const isPlayed = !["new/regex", "new/script"].includes(address);
    await (isPlayed ? group(page, "Prompt") : page.getByText("No likely mistake was found.")).waitFor();
    for (const each of await page.getByRole("tab").all()) {
      const { x, width } = await each.boundingBox();
      assert.ok(x >= 0 && x + width <= PHONE.viewport.width, await each.textContent());
      await each.click();
      await page.getByRole("tab", { selected: true }).and(each).waitFor();
      await page.evaluate(() => document.querySelector("[role=tabpanel] [aria-expanded=false]")?.click());
      await page.evaluate(() => document.querySelectorAll("details").forEach((fold) => (fold.open = true)));
      await assertAccessible(page);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    }
  }
});

test("Try it plays a sample state and reply, and shows the new state, the refusals and the panel", async () => {
  const html =
    "```html\n<body><p id=hp></p><script>hp.textContent = 'HP ' + getAllVariables().stat_data.hp</script></body>\n```";
  const made = card({ entries: [{ comment: "[initvar]", content: "hp: 50", enabled: false }] });
  const rule = { scriptName: "Panel", findRegex: "<hp/>", replaceString: html, placement: [2], markdownOnly: true };
  made.data.extensions = { regex_scripts: [rule] };
  const page = await openAt(world, `edit/${await world.add(made)}`);
  const panel = page.frameLocator(".editor-trial-frame").frameLocator("iframe");
  await box(page, "Sample reply").fill(
    "Ouch.\n<hp/>\n<UpdateVariable>_.add('hp', -5);\n_.add('mana', 1);</UpdateVariable>",
  );
  await page.getByText("One part of the update was refused:").waitFor();
  await page.locator(".editor-trial-frame").scrollIntoViewIfNeeded();
  await panel.getByText("HP 45").waitFor();

  await page.getByText("Begin from another state").click();
  await box(page, "Sample state").fill('{"hp": 7}');
  await page.locator(".editor-trial-frame").scrollIntoViewIfNeeded();
  await panel.getByText("HP 2").waitFor();
  await assertAccessible(page);
  await button(page, "Use the initial state").click();
  await panel.getByText("HP 45").waitFor();
});
