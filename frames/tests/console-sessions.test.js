// Finding, reading and inspecting stories.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { assertAccessible } from "./accessibility.js";
import { answer, box, button, downloaded, link, openAt, tab, tidyUp } from "./console-helpers.js";
import { card, eventually, startWorld } from "./harness.js";

const world = await startWorld();
tidyUp(world);

const GULLS = { comment: "Gulls", keys: ["gull"], content: "GULL-LORE" };
const openSession = (chat) => openAt(world, `sessions/${chat.session}`);
const sentLore = (page) => page.getByRole("group", { name: "In the prompt", exact: true }).filter({ hasText: "Gulls" });
const linesOf = (file) => file.toString().trim().split("\n").slice(1);

const isInView = (locator) =>
  locator.evaluate((element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return top >= 0 && bottom <= innerHeight;
  });

/** Opens a Session on a page that never polls, so that what is played next falls between two of its refreshes. */
async function openFrozen(chat) {
  const page = await openSession(chat);
  await page.addInitScript(() => void (window.setInterval = () => 0));
  await page.reload();
  return page;
}

test("with no stories, the home page leads to the library", async () => {
  const page = await openAt(world, "");
  await page.getByRole("heading", { name: "Your first story starts here" }).waitFor();
  await assertAccessible(page);
  assert.equal(await link(page, "Choose a character").getAttribute("href"), "#/library");
});

test("the home page follows the stories, with their portraits and where each left off", async () => {
  const id = await world.add({ name: "Odile", first_mes: "Sit." });
  await world.admin(
    "PUT",
    `library/${id}/portrait`,
    readFileSync(new URL("../../docs/pictures/stage.png", import.meta.url)),
  );
  const page = await openAt(world, "");
  const chat = world.chatWith(id);
  await chat.say("I sit.", "*She pours* <b>the tea</b>.");
  const tile = page.getByRole("article").filter({ hasText: "Odile" });
  await tile.getByText("She pours the tea.").waitFor();
  await eventually(async () => assert.ok(await tile.locator("img").evaluate((image) => image.naturalWidth > 0)));
  assert.equal(await link(tile, "Continue “Odile”").getAttribute("href"), await chat.stageUrl());
  await assertAccessible(page);
});

test("a search finds a name and words apart, opens at its message, and is there after Back", async () => {
  const chat = world.chatWith(await world.add({ name: "Wren", first_mes: "Hm." }));
  await chat.say("I bury the garnet.", "Beneath the old elm.");
  for (let turn = 1; turn <= 40; turn++) await chat.say(`Step ${turn}.`, `Stair ${turn} creaks.`);
  const page = await openAt(world, "");
  await page.getByLabel("Search stories").fill("wren GARNET bury");
  await eventually(async () =>
    assert.deepEqual(await page.locator("mark").allTextContents(), ["Wren", "wren", "bury", "garnet"]),
  );
  await link(page, "Wren").click();
  const hit = page.locator("article[aria-current]");
  await hit.waitFor();
  assert.deepEqual(await hit.locator("mark").allTextContents(), ["bury", "garnet"]);
  assert.ok(await isInView(hit));
  await assertAccessible(page);
  await button(page, "Latest").click();
  await eventually(async () => assert.ok(await isInView(page.getByText("Stair 40 creaks."))));
  await page.goBack();
  assert.equal(await page.getByLabel("Search stories").inputValue(), "wren GARNET bury");
  await eventually(async () => assert.equal(await page.getByRole("article").count(), 1));
});

test("every tab follows a Session that is played elsewhere", async () => {
  const chat = await world.play(card({}));
  const page = await openSession(chat);
  await page.getByText("Hello.").waitFor();
  await chat.say("One.", "The first reply.");
  await page.getByText("The first reply.").waitFor();
  await tab(page, "State").click();
  const hp = page.getByRole("spinbutton", { name: "hp" });
  assert.equal(await hp.inputValue(), "50");
  await chat.say("Two.", "Ow. _.add('hp', -2);");
  await eventually(async () => assert.equal(await hp.inputValue(), "48"));
  await tab(page, "Turns").click();
  await page.getByRole("heading", { name: "Turn 2", exact: true }).waitFor();
  await chat.say("Three.", "The third reply.");
  await page.getByRole("heading", { name: "Turn 3", exact: true }).waitFor();
  await tab(page, "Memory").click();
  await button(page, "Add a pin").waitFor();
  await chat.say("/rp remember The key is brass.");
  await page.getByText("The key is brass.").waitFor();
});

test("Export and Delete lose no turn that was played since the page last looked", async () => {
  const chat = await world.play(card({}));
  await chat.say("One.", "Reply 1.");
  const page = await openFrozen(chat);
  await page.getByText("3 messages").waitFor();
  await page.getByRole("article").getByText("Reply 1.").waitFor();
  for (let turn = 2; turn <= 6; turn++) await chat.say(`Line ${turn}.`, `Reply ${turn}.`);
  assert.equal(await page.getByRole("article").count(), 3);
  assert.equal(linesOf(await downloaded(page, () => button(page, "Export").click())).length, 13);

  await button(page, "Delete").click();
  await page.getByText("Its 13 messages").waitFor();
  await chat.say("Line 7.", "Reply 7.");
  await answer(page, "Delete");
  await page.getByText("Its 15 messages").waitFor();
  await page.getByText("2 messages have been added since you began your export").waitFor();
  await assertAccessible(page);
  assert.equal((await world.admin("GET", `sessions/${chat.session}/summary`)).message_count, 15);
  await answer(page, "Delete");
  await page.getByRole("heading", { name: "Stories", exact: true }).waitFor();
  await assert.rejects(world.admin("GET", `sessions/${chat.session}/summary`));
});

test("an imported reply has no badge, and a line keeps the name that it was written under", async () => {
  const chat = await world.play(card({}));
  await chat.say("One.", "First.");
  await chat.say("/rp persona Ada");
  await chat.say("Two.", "Second.");
  const names = (page) => page.locator("article[data-role=user] strong").allTextContents();
  const page = await openSession(chat);
  await eventually(async () => assert.deepEqual(await names(page), ["User", "Ada"]));
  const file = await downloaded(page, () => button(page, "Export").click());
  const resumed = world.chatWith(chat.model);
  await resumed.say(`/rp resume ${(await world.admin("POST", "library?filename=saved.jsonl", file)).id}`);
  const imported = await openSession(resumed);
  await eventually(async () => assert.deepEqual(await names(imported), ["User", "Ada"]));
  assert.equal(await imported.locator("article .badge").count(), 0);
});

test("a Session is found by its text, renamed, read by branch, and exported whole", async () => {
  await (await world.play(card({}))).say("Another story.", "Quite.");
  const chat = await world.play(card({}));
  await chat.say("A cormorant.", "First try. _.add('hp', -1);");
  await chat.regenerate("<img src=x onerror=alert(1)> Second try. _.add('hp', -7);");
  await chat.say("Go on.", "The end.");
  const page = await openAt(world, "sessions");
  await page.getByLabel("Search stories").fill("cormorant");
  await eventually(async () => assert.equal(await page.getByRole("article").count(), 1));
  assert.equal(await page.locator("article mark").textContent(), "cormorant");
  await page.getByRole("article").click();
  await button(page, "Rename").click();
  await box(page, "Title").fill("The crossing");
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "The crossing" }).waitFor();
  await page.getByText("Second try").waitFor();
  assert.equal(await page.locator("main img").count(), 0);
  await page.getByText("Version 2 of 2").click();
  await page.getByText("First try").waitFor();

  await button(page, "Export").click();
  await button(page, "The branch being read (3 messages)").waitFor();
  const file = await downloaded(page, () => answer(page, "The current story (5 messages)"));
  const { id } = await world.admin("POST", "library?filename=saved.jsonl", file);
  const resumed = world.chatWith(chat.model);
  assert.match(await resumed.say(`/rp resume ${id}`), /The end\./);
  assert.equal((await resumed.state()).stat_data.hp, 43);
});

test("a long story is read, searched and inspected in parts", async () => {
  const chat = await world.play(card({}));
  await chat.say("First.", "An early try.");
  await chat.regenerate("Another early try.");
  for (let turn = 3; turn <= 205; turn++) await chat.say(`Step ${turn}.`, `Stair ${turn} creaks.`);
  const page = await openAt(world, "sessions");
  const asked = [];
  page.on("request", (request) => asked.push(new URL(request.url()).pathname));
  await page.goto(`${world.url}/admin#/sessions/${chat.session}`);
  await button(page, "Show earlier messages (359)").click();
  await button(page, "Show earlier messages (159)").click();
  await page.getByText("Version 2 of 2").click();
  await page.getByText("This is a branch that was left.").waitFor();
  await page.getByText("Version 1 of 2").click();
  await button(page, "Show later messages (359)").click();
  await eventually(async () => assert.equal(await page.locator("article").count(), 250));
  await page.getByLabel("Find in this story").fill("creaks 205");
  await eventually(async () =>
    assert.deepEqual(await page.locator(".session-prose").allTextContents(), ["Stair 205 creaks."]),
  );

  await button(page, "Inspect").click();
  await page.getByRole("heading", { name: "Turn 205", exact: true }).waitFor();
  await button(page, "Earlier turns").click();
  await page.getByRole("heading", { name: "Turn 5", exact: true }).waitFor();
  await page.getByRole("heading", { name: "Tokens sent in turns 1 to 5" }).waitFor();
  await button(page, "Later turns").click();
  await page.getByRole("heading", { name: "Turn 6", exact: true }).waitFor();
  assert.deepEqual(
    asked.filter((route) => route.endsWith(chat.session) || route.endsWith("/story")),
    [],
  );
});

test("a turn shows its changes, its lore and, in words, where the cache ended", async () => {
  const chat = await world.play(card({ entries: [GULLS] }));
  await chat.say("Hello.", "Well met.");
  await chat.say("A gull.", "Ouch. _.add('hp', -7);");
  const page = await openSession(chat);
  await button(page, "Inspect").last().click();
  await page.getByRole("row", { name: "hp 43" }).waitFor();
  await sentLore(page)
    .getByText(/the key .gull. matched/i)
    .waitFor();
  assert.match(await page.getByText("The cache ends at").textContent(), /differs: The proxy’s tags/);
  await assertAccessible(page);
  assert.equal(await page.locator(".turns-chart > div").count(), 2);
  assert.equal(await page.locator(".prompt-part.zone-tail", { hasText: "GULL-LORE" }).count(), 1);
});

test("the lore panel agrees with the prompt where waking does not", async () => {
  const blank = { comment: "Blank", constant: true, content: "{{// nothing}}" };
  const id = await world.add(card({ entries: [GULLS, blank] }));
  await world.admin("PUT", `profiles/${id}`, { card: id, layout: "append" });
  const chat = world.chatWith(id);
  for (const line of ["A gull.", "Nothing.", "Still nothing."]) await chat.say(line, `After ${line.length} breaths.`);
  assert.match(world.prompt(), /GULL-LORE/);
  const page = await openSession(chat);
  await tab(page, "Turns").click();
  await page.getByRole("heading", { name: "Lore: 1 of 3 in the prompt" }).waitFor();
  await sentLore(page)
    .getByText(/it sleeps, but/i)
    .waitFor();
});

test("costs and what the cache saved are shown for a Session and a turn", async () => {
  const prices = { input: 1000, cached: 100, output: 2000 };
  await world.admin("PUT", "upstreams/priced", { base_url: world.upstream.url, model: "mock-model", prices });
  const chat = world.chatWith(`${await world.add(card({}))}@priced`);
  await chat.say("Hello.", "Well met.");
  const { totals } = await world.admin("GET", `sessions/${chat.session}`);
  assert.ok(totals.cost > 0 && totals.saved > 0);
  const page = await openSession(chat);
  await tab(page, "Turns").click();
  await page.getByRole("heading", { name: "Turn 1" }).waitFor();
  for (const [label, amount] of [
    ["Cost", totals.cost],
    ["Saved by the cache", totals.saved],
  ]) {
    const shown = await page.locator(`dt:text-is("${label}") + dd`).allTextContents();
    assert.deepEqual(
      shown.map(
        (text) => text.startsWith("$") && Math.abs(Number(text.slice(1)) - amount) < (amount < 1 ? 1e-5 : 1e-2),
      ),
      [true, true],
    );
  }
});

/** Plays in a small context until a chapter is written. Returns the chat, and a function that reads its memory. */
async function storyWithChapter(name) {
  await world.admin("PUT", "upstreams/small", {
    base_url: world.upstream.url,
    model: "mock-model",
    context_tokens: 2000,
  });
  const id = await world.add({ name, first_mes: "Sit." });
  await world.admin("PUT", `profiles/${id}`, {
    card: id,
    upstream: "small",
    memory: { recall_tokens: 150, chronicle: true },
  });
  const chat = world.chatWith(id);
  const memory = () => world.admin("GET", `sessions/${chat.session}/memory`);
  await chat.say("I hid the amethyst under the jetty.");
  for (let day = 1; (await memory()).chapters.length === 0; day++) {
    assert.ok(day < 60, "no chapter was written");
    await chat.say(`Day ${day}. ${"We walk along the dull grey road. ".repeat(14)}`);
  }
  return { chat, memory };
}

test("pins and chapters are corrected, and a turn shows what it recalled", async () => {
  const { chat, memory } = await storyWithChapter("Scribe");
  await chat.say("Where is the amethyst?");

  const page = await openSession(chat);
  await tab(page, "Turns").click();
  await page.locator(".panel", { hasText: "Recalled from earlier" }).getByText("under the jetty").first().waitFor();
  await tab(page, "Memory").click();
  await button(page, "Add a pin").click();
  await box(page, "Text").fill("PINNED-FACT");
  await page.getByRole("textbox", { name: /^Chapter 1:/ }).fill("CORRECTED-CHAPTER");
  await assertAccessible(page);
  await button(page, "Save the memory").click();
  await page.getByText("Saved.").waitFor();
  await chat.say("Go on, then.");
  const sent = world.upstream.requests
    .map(({ messages }) => JSON.stringify(messages))
    .find((text) => text.includes("Go on, then."));
  for (const text of ["PINNED-FACT", "CORRECTED-CHAPTER"]) assert.ok(sent.includes(text), text);

  await page.getByRole("textbox", { name: /^Chapter 1:/ }).fill("CORRECTED-TOO-LATE");
  await button(page, "Add a pin").click();
  await box(page, "Text").last().fill("SECOND-PIN");
  await world.admin("PATCH", `sessions/${chat.session}/memory`, { chapters: [] });
  await button(page, "Drop this correction").click();
  await button(page, "Save the memory").click();
  await page.getByText("Saved.").waitFor();
  assert.deepEqual((await memory()).pins, ["PINNED-FACT", "SECOND-PIN"]);
});

test("a correction can still be read after its messages have changed", async () => {
  const { chat } = await storyWithChapter("Archivist");
  await chat.say("/rp memory 1 MY-OWN-WORDS");
  chat.messages.find(({ content }) => content.startsWith("Day 1.")).content = "Another first day.";
  await chat.say("And then?");

  const page = await openSession(chat);
  await tab(page, "Memory").click();
  await page.getByText(/^Your earlier text for messages/).click();
  await page.getByText("MY-OWN-WORDS").waitFor();
  await assertAccessible(page);
});

test("the link to a player’s own profile leads to it", async () => {
  const { key } = await world.admin("POST", "players", { name: "Ada" });
  const own = await world.admin("POST", "library?player=Ada", { name: "Private", first_mes: "Hush." });
  const chat = world.chatWith(own.id, key);
  await chat.say("Hello.", "Well met.");
  const page = await openSession(chat);
  await page.getByText("Played by Ada").waitFor();
  await link(page, `Profile “${own.id}”`).click();
  await page.getByRole("heading", { name: own.id, exact: true, level: 1 }).waitFor();
  assert.equal(await page.getByRole("alert").count(), 0);
});
