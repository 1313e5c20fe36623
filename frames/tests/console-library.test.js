import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { zipSync } from "fflate";
import { sortDrop } from "../console/uploads/folders.js";
import { answer, button, bytesOf, downloaded, drop, link, openAt, tidyUp, writeFiles } from "./console-helpers.js";
import { ADMIN_TOKEN, card, eventually, frontend, sample, startWorld } from "./harness.js";

const world = await startWorld();
tidyUp(world);

const report = (page) => page.getByRole("region", { name: "Import" });

/** The files of a SillyTavern data folder with one card, which is linked to a book and has a chat. */
async function dataFolder(name) {
  const { id } = await world.admin("POST", "library", {
    spec: "chara_card_v2",
    data: { name, first_mes: "Hi.", extensions: { world: `${name} lore` } },
  });
  const headers = { authorization: `Bearer ${ADMIN_TOKEN}` };
  const png = Buffer.from(
    await (await fetch(`${world.url}/admin/api/library/${id}/export?format=png`, { headers })).arrayBuffer(),
  );
  await world.admin("DELETE", `library/${id}`);
  const lines = [
    { user_name: "Wren", character_name: name },
    { name, is_user: false, mes: `${name} was here.` },
  ];
  return {
    "settings.json": { power_user: {} },
    "secrets.json": { api_key_openai: "sk-never-sent" },
    [`characters/${name}.png`]: png,
    [`characters/Broken ${name}.png`]: png.subarray(0, 40),
    [`worlds/${name} lore.json`]: { entries: { 0: { uid: 0, content: `${name}-LORE`, constant: true } } },
    [`chats/${name}/first.jsonl`]: lines.map((line) => JSON.stringify(line)).join("\n"),
  };
}

test("a dropped backup gives totals that outlast the page, plays, and adds nothing a second time", async () => {
  const files = Object.entries(await dataFolder("Marsh")).map(([path, content]) => [path, bytesOf(content)]);
  const backup = join(writeFiles(world, { "backup.zip": zipSync(Object.fromEntries(files)) }), "backup.zip");
  const page = await openAt(world, "library");
  await drop(page, [backup]);
  await report(page).getByText("3 added, 1 skipped").waitFor();
  await report(page).getByText("1 card, 1 world book, 1 chat").waitFor();
  await page.locator(".tile", { hasText: "Marsh" }).click();
  await page.getByRole("heading", { name: "Chats that you brought" }).waitFor();
  await report(page).getByText("characters/Broken Marsh.png: ").waitFor();
  await world.chatWith("marsh").say("Hello.");
  assert.match(world.prompt(), /Marsh-LORE/);

  await drop(page, [backup]);
  await report(page).getByText("3 already in the library, 1 skipped").waitFor();
});

test("a dropped data folder is imported as a backup", async () => {
  const files = Object.entries(await dataFolder("Fen")).map(([path, content]) => [`default-user/${path}`, content]);
  const page = await openAt(world, "library");
  await drop(page, [join(writeFiles(world, Object.fromEntries(files)), "default-user")]);
  await report(page).getByText("3 added, 1 skipped").waitFor();
  await world.chatWith("fen").say("Hello.");
  assert.match(world.prompt(), /Fen-LORE/);
});

test("a file that is let go just as it reaches another part of the page is taken", async () => {
  const folder = writeFiles(world, { "Eddies.json": { entries: [{ content: "Eddies.", constant: true }] } });
  const page = await openAt(world, "library");
  await drop(page, [join(folder, "Eddies.json")], { x: 20, y: 20 });
  await report(page).getByText("1 added").waitFor();
});

test("of a SillyTavern folder only what is imported leaves the browser", () => {
  const wanted = ["settings.json", "characters/a.png", "chats/a/b.jsonl"].map((path) => `ST/data/wren/${path}`);
  const others = [
    "ST/data/wren/secrets.json",
    "ST/data/wren/backups/settings_1.json",
    "ST/package.json",
    "x/.DS_Store",
  ];
  const dropped = [...wanted, ...others, "x/card.png"].map((path) => ({
    path,
    file: { name: path.split("/").at(-1) },
  }));
  const { data, loose } = sortDrop(dropped);
  assert.deepEqual(
    [data, loose].map((files) => files.map(({ path }) => path)),
    [wanted, ["x/card.png"]],
  );
});

test("a folder of loose files links a card to its book, names a bad file, and tells namesakes apart", async () => {
  const twin = (creator) => ({
    spec: "chara_card_v2",
    data: { name: "Twin", creator, first_mes: "Hi.", extensions: { world: "Tides" } },
  });
  const folder = writeFiles(world, {
    "a.json": twin("Ann"),
    "more/b.json": twin("Bo"),
    "more/Tides.json": { entries: [{ content: "TIDE-LORE", constant: true }] },
    "cut.json": JSON.stringify(sample("odile.json")).slice(0, 99),
  });
  const page = await openAt(world, "library");
  await drop(page, [folder]);
  await report(page).getByText("3 added, 1 skipped").waitFor();
  await report(page)
    .getByText(/cut\.json: the file is cut off/)
    .waitFor();
  await button(page, "Close").click();
  await page.getByLabel("Search the library").fill("twin");
  await eventually(async () => assert.equal(await page.locator(".tile").count(), 2));
  await page.locator(".tile", { hasText: "by Bo" }).click();
  assert.equal(JSON.parse(await downloaded(page, () => button(page, "V2 JSON").click())).data.creator, "Bo");
  await world.chatWith("twin").say("Hello.");
  assert.match(world.prompt(), /TIDE-LORE/);
});

test("a card's page names its own profile, and a deletion says what it affects", async () => {
  const { id } = await world.admin("POST", "library", card({}));
  const book = await world.admin("POST", "library?filename=Reeds.json", {
    entries: [{ content: "Reeds.", constant: true }],
  });
  await world.admin("PUT", "profiles/a-first-in-order", { card: id, books: [book.id] });
  const page = await openAt(world, `library/${id}`);
  assert.equal(await page.locator(".copy", { hasText: "Model" }).locator("code").textContent(), id);

  await page.goto(`${world.url}/admin#/library/${book.id}`);
  await page.getByRole("heading", { name: "Reeds" }).waitFor();
  await button(page, "Delete").click();
  await page.getByText("It is taken out of the profile a-first-in-order.").waitFor();
  await answer(page, "Delete");
  await page.getByRole("heading", { name: "Library" }).waitFor();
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
  await page.getByText("The proxy does not answer").waitFor();
  assert.ok(await origin.isChecked());
});

test("a long library is loaded as far as it is read", async () => {
  for (let number = 0; number < 70; number++) {
    await world.admin("POST", "library", { name: `Crowd ${number}`, first_mes: "Hi." });
  }
  const page = await openAt(world, "help");
  await link(page, "Library").click();
  await page.getByLabel("Search the library").fill("crowd");
  await page.getByRole("tab", { name: "Cards 70" }).waitFor();
  assert.equal(await page.locator(".tile").count(), 60);
  await page.locator(".tile").last().scrollIntoViewIfNeeded();
  await eventually(async () => assert.equal(await page.locator(".tile").count(), 70));
});
