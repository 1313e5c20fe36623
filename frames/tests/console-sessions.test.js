import assert from "node:assert/strict";
import { test } from "node:test";
import { answer, box, button, downloaded, link, openAt, tab, tidyUp } from "./console-helpers.js";
import { card, eventually, startWorld } from "./harness.js";

const world = await startWorld();
tidyUp(world);

const GULLS = { comment: "Gulls", keys: ["gull"], content: "GULL-LORE" };
const openSession = (chat) => openAt(world, `sessions/${chat.session}`);

test("a Session is found by its text, renamed, read by branch, and exported whole", async () => {
  await (await world.play(card({}))).say("Another story.", "Quite.");
  const chat = await world.play(card({}));
  await chat.say("A cormorant.", "First try. _.add('hp', -1);");
  await chat.regenerate("<img src=x onerror=alert(1)> Second try. _.add('hp', -7);");
  await chat.say("Go on.", "The end.");
  const page = await openAt(world, "sessions");
  await page.getByLabel("Search titles and text").fill("cormorant");
  await eventually(async () => assert.equal(await page.locator("a.line").count(), 1));
  assert.equal(await page.locator("a.line mark").textContent(), "cormorant");
  await page.locator("a.line").click();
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
  await eventually(async () => assert.deepEqual(await page.locator(".prose").allTextContents(), ["Stair 205 creaks."]));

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
  await page.getByRole("row", { name: 'Gulls the key "gull" matched' }).waitFor();
  assert.match(await page.getByText("The cache ends at").textContent(), /ends at the proxy's tags/);
  assert.equal(await page.locator(".chart button").count(), 2);
  assert.equal(await page.locator(".part.tail", { hasText: "GULL-LORE" }).count(), 1);
});

test("the lore panel agrees with the prompt where waking does not", async () => {
  const blank = { comment: "Blank", constant: true, content: "{{// nothing}}" };
  const { id } = await world.admin("POST", "library", card({ entries: [GULLS, blank] }));
  await world.admin("PUT", `profiles/${id}`, { card: id, layout: "append" });
  const chat = world.chatWith(id);
  for (const line of ["A gull.", "Nothing.", "Still nothing."]) await chat.say(line, `After ${line.length} breaths.`);
  assert.match(world.prompt(), /GULL-LORE/);
  const page = await openSession(chat);
  await tab(page, "Turns").click();
  await page.getByRole("heading", { name: "Lore: 1 of 3 in the prompt" }).waitFor();
  await page.getByRole("row", { name: "Gulls it sleeps, but" }).waitFor();
});

test("costs and what the cache saved are shown for a Session and a turn", async () => {
  const prices = { input: 1000, cached: 100, output: 2000 };
  await world.admin("PUT", "upstreams/priced", { base_url: world.upstream.url, model: "mock-model", prices });
  const chat = world.chatWith(`${(await world.admin("POST", "library", card({}))).id}@priced`);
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
      shown.map((text) => Math.abs(Number(text) - amount) < 1e-5),
      [true, true],
    );
  }
});

test("the state is edited, and never over a turn that was played meanwhile", async () => {
  const chat = await world.play(card({}));
  const page = await openSession(chat);
  await tab(page, "State").click();
  await box(page, "Game state").fill('{"hp": 9}');
  await button(page, "Save the state").click();
  await eventually(async () => assert.equal((await chat.state()).stat_data.hp, 9));
  await page.getByText("Saved.").waitFor();

  await chat.say("Ow.", "Hit. _.add('hp', -2);");
  await box(page, "Game state").fill('{"hp": 20}');
  await button(page, "Save the state").click();
  await page.getByRole("heading", { name: "This has changed meanwhile" }).waitFor();
  await answer(page, "Cancel");
  assert.equal((await chat.state()).stat_data.hp, 7);
  await link(page, "Library").click();
  await answer(page, "Discard changes");
  await page.getByRole("heading", { name: "Library" }).waitFor();
});

test("pins and chapters are corrected, and a turn shows what it recalled", async () => {
  await world.admin("PUT", "upstreams/small", {
    base_url: world.upstream.url,
    model: "mock-model",
    context_tokens: 2000,
  });
  const { id } = await world.admin("POST", "library", { name: "Scribe", first_mes: "Sit." });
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
  await chat.say("Where is the amethyst?");

  const page = await openSession(chat);
  await tab(page, "Turns").click();
  await page.locator(".panel", { hasText: "Recalled from earlier" }).getByText("under the jetty").first().waitFor();
  await tab(page, "Memory").click();
  await button(page, "Add a pin").click();
  await box(page, "Text").fill("PINNED-FACT");
  await page.getByRole("textbox", { name: /^Chapter 1:/ }).fill("CORRECTED-CHAPTER");
  await button(page, "Save the memory").click();
  await page.getByText("Saved.").waitFor();
  await chat.say("Go on, then.");
  const sent = world.upstream.requests
    .map(({ messages }) => JSON.stringify(messages))
    .find((text) => text.includes("Go on, then."));
  for (const text of ["PINNED-FACT", "CORRECTED-CHAPTER"]) assert.ok(sent.includes(text), text);
});
