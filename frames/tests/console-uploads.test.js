// Files and folders that are dropped on the console.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { transform } from "esbuild";
import { zipSync } from "fflate";
import { assertAccessible } from "./accessibility.js";
import { answer, button, bytesOf, downloaded, drop, link, openAt, tidyUp, writeFiles } from "./console-helpers.js";
import { ADMIN_TOKEN, card, eventually, sample, startWorld } from "./harness.js";

const world = await startWorld();
tidyUp(world);

const GIF = Buffer.from("R0lGODlhAQABAIAAAAAAAP///ywAAAAAAQABAAACAkQBADs=", "base64");

const report = (page) => page.getByRole("region", { name: "Import" });

/** The files of a SillyTavern data folder with one card, which is linked to a book and has a chat. */
async function dataFolder(name) {
  const id = await world.add({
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
  await page.locator(".library-tile", { hasText: "Marsh" }).click();
  await page.getByRole("heading", { name: "Chats that you brought" }).waitFor();
  await report(page)
    .getByRole("group", { name: "Skipped, and why" })
    .getByText("characters/Broken Marsh.png")
    .waitFor();
  await assertAccessible(page);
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

test("of a SillyTavern folder only what is imported leaves the browser", async () => {
  const source = readFileSync(join(import.meta.dirname, "../console/uploads/folders.ts"));
  const { code } = await transform(source, { loader: "ts" });
  const { sortDrop } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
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
  const skipped = report(page).getByRole("group", { name: "Skipped, and why" });
  assert.match(await skipped.textContent(), /cut\.json.*the file is cut off/i);
  await button(page, "Close").click();
  await page.getByLabel("Search the library").fill("twin");
  await eventually(async () => assert.equal(await page.locator(".library-tile").count(), 2));
  await page.locator(".library-tile", { hasText: "by Bo" }).click();
  assert.equal(JSON.parse(await downloaded(page, () => button(page, "V2 JSON").click())).data.creator, "Bo");
  await world.chatWith("twin").say("Hello.");
  assert.match(world.prompt(), /TIDE-LORE/);
});

test("a second drop leaves the first one's report, until both are closed", async () => {
  const folder = writeFiles(world, {
    "torn.json": '{"name": "Torn',
    "Gulls.json": { entries: [{ content: "Gulls.", constant: true }] },
    "Terns.json": { entries: [{ content: "Terns.", constant: true }] },
  });
  const page = await openAt(world, "library");
  await drop(page, [join(folder, "torn.json"), join(folder, "Gulls.json")]);
  await report(page).getByText("1 added, 1 skipped").waitFor();
  await drop(page, [join(folder, "Terns.json")]);
  await link(report(page), "Terns").waitFor();
  await report(page).getByText("1 added, 1 skipped").waitFor();
  await link(report(page), "Gulls").waitFor();
  await report(page)
    .getByText(/the file is cut off/i)
    .waitFor();
  await assertAccessible(page);
  await button(page, "Close").click();
  await report(page).waitFor({ state: "detached" });
});

test("a file that cannot be sent is reported, and the next drop works", async () => {
  const folder = writeFiles(world, { "Kelp.json": { entries: [{ content: "Kelp.", constant: true }] } });
  const page = await openAt(world, "library");
  await page.route("**/library?filename=*", (route) => route.abort(), { times: 1 });
  await drop(page, [join(folder, "Kelp.json")]);
  await report(page).getByText("The file could not be sent").waitFor();
  await page.locator("input[type=file][multiple]").setInputFiles(join(folder, "Kelp.json"));
  await link(report(page), "Kelp").waitFor();
});

test("a page that is loaded during an import follows it to its report", async () => {
  const begun = {
    id: 1,
    filename: "big.zip",
    state: "running",
    done: 2,
    total: 9,
    totals: null,
    skipped: [],
    notes: [],
    error: null,
  };
  const totals = { added: 9, revised: 0, known: 0, skipped: 0, kinds: { card: 9 } };
  for (const [last, said] of [
    [[{ ...begun, state: "done", totals }], "9 added"],
    [[], "The proxy stopped before the import ended"],
  ]) {
    let runs = [begun];
    const page = await openAt(world, "library");
    await page.route("**/api/imports", (route) => route.fulfill({ json: { object: "list", data: runs } }));
    await page.reload();
    await report(page).getByText("Importing big.zip: 2 of 9").waitFor();
    runs = last;
    await report(page).getByText(said).waitFor();
  }
});

test("a picture that is dropped on the portrait becomes it, and is not imported", async () => {
  const id = await world.add(card({}));
  const page = await openAt(world, `edit/${id}`);
  const { x, y, width, height } = await page.locator(".editor-portrait .picture").boundingBox();
  await drop(page, [join(writeFiles(world, { "face.gif": GIF }), "face.gif")], { x: x + width / 2, y: y + height / 2 });
  await page.getByText("The portrait is saved.").waitFor();
  assert.equal((await world.admin("GET", `library/${id}`)).has_portrait, true);
  assert.equal(await page.getByRole("region", { name: "Import" }).count(), 0);
  assert.equal(await page.locator(".uploads-drop-zone").count(), 0);
});

test("the export is downloaded, and dropping it again adds nothing", async () => {
  await world.add(card({}));
  const page = await openAt(world, "library");
  await button(page, "Export everything").click();
  const archive = await downloaded(page, () => answer(page, "Download"));
  await drop(page, [join(writeFiles(world, { "all.zip": archive }), "all.zip")]);
  await page.getByText(/^\d+ already in the library$/).waitFor();
});
