// The library, and the page of each item.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible } from "./accessibility.js";
import { answer, button, link, openAt, region, tab, tidyUp } from "./console-helpers.js";
import { card, eventually, frontend, startWorld } from "./harness.js";

const world = await startWorld();
tidyUp(world);

test("an empty library offers the samples, and shows them as a gallery", async () => {
  const page = await openAt(world, "library");
  await page.getByRole("heading", { name: "Your library is empty" }).waitFor();
  await assertAccessible(page);
  await button(page, "Add two sample cards").click();
  await tab(page, "Cards 2").waitFor();
  await eventually(async () => assert.equal(await page.locator(".library-tile").count(), 2));
  await assertAccessible(page);
  await button(page, "New").click();
  await assertAccessible(page);
  await page
    .getByRole("dialog")
    .getByRole("link", { name: /^World book/ })
    .click();
  await page.waitForURL(/#\/new\/book$/);
});

test("a card's page shows the character, with Play first and its text as text", async () => {
  const data = {
    name: "Isolde",
    creator: "Ann",
    tags: ["sea & sky"],
    description: `{{char}} tends the light for {{user}}.${"\n".repeat(30)}The end.`,
    creator_notes: '<img src="x"><b>Bold</b>',
    first_mes: "First hello.",
    alternate_greetings: ["Second hello.<StatusPlaceHolderImpl/>"],
  };
  const id = await world.add({ spec: "chara_card_v2", data });
  const page = await openAt(world, `library/${id}`);
  await page.getByText("by Ann").waitFor();
  assert.equal(await page.getByRole("main").getByRole("button").first().textContent(), "Play");
  await region(page, "Creator’s notes").getByText(data.creator_notes).waitFor();
  await region(page, "Description").getByText("Isolde tends the light for your name.").waitFor();
  await button(page, "Read more").click();
  await button(page, "Show less").waitFor();
  await button(page, "Next greeting").click();
  await region(page, "Greetings").getByText("Second hello.", { exact: true }).waitFor();
  await region(page, "Greetings").getByText("/rp start 2").waitFor();
  await assertAccessible(page);

  await link(page, "sea & sky").click();
  await tab(page, "Cards 1").waitFor();
  assert.equal(await page.getByLabel("Search the library").inputValue(), "sea & sky");
});

test("a card's real warning comes first, and fields that it lacks raise no alarm", async () => {
  const add = (data) => world.admin("POST", "library", { spec: "chara_card_v2", data: { first_mes: "Hi.", ...data } });
  const sparse = await add({ name: "Sparse" });
  const wanting = await add({ name: "Wanting", extensions: { world: "Lost atlas" } });
  const page = await openAt(world, `library/${wanting.id}`);
  const lines = region(page, "Worth knowing").getByRole("listitem");
  assert.match(await lines.first().textContent(), /Lost atlas/);
  assert.equal(await lines.count(), 1);
  await assertAccessible(page);

  await page.goto(`${world.url}/admin#/library/${sparse.id}`);
  await page.getByRole("heading", { name: "Sparse" }).waitFor();
  await page.getByText("Filled in with defaults").click();
  await page.getByText(sparse.warnings.at(-1)).waitFor();
  assert.equal(await region(page, "Worth knowing").count(), 0);
});

test("each kind of item has a page, and Back returns to the same list", async () => {
  const lines = [
    { user_name: "Wren", character_name: "Mira" },
    { name: "Mira", is_user: false, mes: "Hi." },
  ];
  const items = [
    ["Quay", { entries: [{ comment: "Cranes", keys: ["crane"], content: "Tall." }] }, "Cranes"],
    ["Quay 3.7 / Opus", await world.admin("GET", "templates/preset"), "Modules"],
    ["Quay rules", [{ scriptName: "Trim", findRegex: "a", replaceString: "b" }], "Trim"],
    ["Quay hand", { type: "persona", name: "Quay hand", description: "Hauls rope." }, "Hauls rope."],
    ["Quay talk", Buffer.from(lines.map((line) => JSON.stringify(line)).join("\n")), "/rp resume quay-talk"],
  ];
  for (const [name, file] of items) await world.admin("POST", `library?name=${encodeURIComponent(name)}`, file);
  const page = await openAt(world, "library?q=quay");
  const tabs = ["World books 1", "Presets 1", "Regex packs 1", "Personas 1", "Chats 1"];
  for (const [index, [name, , shown]] of items.entries()) {
    await tab(page, tabs[index]).click();
    await page.getByRole("link", { name }).click();
    await page.getByRole("heading", { name, exact: true }).waitFor();
    await page.getByText(shown).first().waitFor();
    await assertAccessible(page);
    await page.goBack();
    await page.getByRole("tab", { name: tabs[index], selected: true }).waitFor();
  }
});

test("a card's page names its own profile, and a deletion says what it affects", async () => {
  const id = await world.add(card({}));
  const book = await world.admin("POST", "library?filename=Reeds.json", {
    entries: [{ content: "Reeds.", constant: true }],
  });
  await world.admin("PUT", "profiles/a-first-in-order", { card: id, books: [book.id] });
  const page = await openAt(world, `library/${id}`);
  assert.equal(await page.locator(".copy", { hasText: "Model" }).locator("code").textContent(), id);

  await page.goto(`${world.url}/admin#/library/${book.id}`);
  await page.getByRole("heading", { name: "Reeds", level: 1 }).waitFor();
  await button(page, "Delete").click();
  await page.getByText("It is taken out of the profile “a-first-in-order”.").waitFor();
  await assertAccessible(page);
  await answer(page, "Delete");
  await page.getByRole("heading", { name: "Library", exact: true }).waitFor();
  assert.deepEqual((await world.admin("GET", "profiles/a-first-in-order")).books, []);
});

test("grants are listed by class, approved and revoked, and a failed change does not look done", async () => {
  const { id } = await world.admin(
    "POST",
    "library",
    card({ greetings: [frontend(`<img src="${world.outside.origin}/a.png">`)] }),
  );
  const page = await openAt(world, `library/${id}`);
  const grants = () => world.admin("GET", `library/${id}/grants`);
  const origin = page.getByRole("group", { name: "Images" }).getByLabel(world.outside.origin);
  for (const approved of [true, false, true]) {
    await origin.setChecked(approved);
    await eventually(async () => assert.equal((await grants()).grants[0].approved, approved));
  }
  await page.getByLabel("Compatibility mode").click();
  await answer(page, "Turn on");
  await eventually(async () => assert.ok((await grants()).compatibility_mode));

  await page.route("**/grants", (route) => route.abort());
  await origin.click();
  await page.getByText("The proxy does not answer").first().waitFor();
  await eventually(async () => assert.ok(await origin.isChecked()));
});

test("a long library is loaded as far as it is read", async () => {
  for (let number = 0; number < 70; number++) {
    await world.admin("POST", "library", { name: `Crowd ${number}`, first_mes: "Hi." });
  }
  const page = await openAt(world, "help");
  await link(page, "Library").click();
  await page.getByLabel("Search the library").fill("crowd");
  await page.getByRole("tab", { name: "Cards 70" }).waitFor();
  await eventually(async () => assert.equal(await page.locator(".library-tile").count(), 60));
  await page.locator(".library-tile").last().scrollIntoViewIfNeeded();
  await eventually(async () => assert.equal(await page.locator(".library-tile").count(), 70));
});

test("a player's own copy of a shared preset has the name that the host gave it", async () => {
  const preset = { ...(await world.admin("GET", "templates/preset")), temperature: 0.37 };
  const { id } = await world.admin("POST", "library?filename=old.json", preset);
  await world.admin("PUT", `library/${id}?name=${encodeURIComponent("Sonnet 3.7 / Opus")}`, preset);
  const played = await world.admin("POST", "library", card({}));
  await world.admin("PUT", `profiles/${played.id}`, { card: played.id, preset: id });
  const { key } = await world.admin("POST", "players", { name: "Ann" });
  const page = await world.open(`${world.url}/player#token=${key}`);
  await link(page, "Library").waitFor();
  await page.goto(`${world.url}/player#/library/${id}`);
  await page.getByText("Shared by the host").waitFor();
  assert.equal(await button(page, "Delete").count(), 0);
  await button(page, "Make my own copy").click();
  await page.waitForURL(/#\/edit\//);
  const { data } = await world.admin("GET", "library?player=Ann&kind=preset");
  assert.deepEqual(
    data.filter(({ shared }) => !shared).map(({ name }) => name),
    ["Sonnet 3.7 / Opus"],
  );
});
