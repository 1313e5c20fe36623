import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { assertAccessible } from "./accessibility.js";
import {
  answer,
  box,
  button,
  bytesOf,
  downloaded,
  drop,
  link,
  openAt,
  pick,
  tidyUp,
  writeFiles,
} from "./console-helpers.js";
import { BINARY, card, eventually, startWorld } from "./harness.js";

const world = await startWorld();
tidyUp(world);

const PHONE = { viewport: { width: 380, height: 740 } };
const GIF = Buffer.from("R0lGODlhAQABAIAAAAAAAP///ywAAAAAAQABAAACAkQBADs=", "base64");

const add = async (document) => (await world.admin("POST", "library", document)).id;
const book = (name, content) => ({ name, entries: { 0: { uid: 0, constant: true, content } } });
const prompt = (page) => page.getByRole("group", { name: "Prompt", exact: true });

function linking(name, parts = {}) {
  const made = card(parts);
  made.data.extensions = { ...made.data.extensions, world: name };
  return made;
}

async function played(id) {
  await world.chatWith(id).say(`Hello, ${performance.now()}.`, "Evening.");
  return world.prompt().match(/LORE-\w+/g);
}

test("the Lore tab shows the lore that plays, and the link is a choice from the library", async () => {
  await add(book("Harbour", "LORE-HARBOUR"));
  const id = await add(linking("Nowhere", { entries: [{ comment: "Gulls", constant: true, content: "LORE-OWN" }] }));
  const page = await openAt(world, `edit/${id}?tab=lore`);
  await page.getByText("“Nowhere”, which is not in the library").waitFor();
  await page.getByRole("listitem").getByRole("button", { name: /Gulls/ }).first().waitFor();

  await pick(page, "Choose a book", "Harbour");
  await link(page, "Edit the book").waitFor();
  assert.equal(await button(page, "Add a lore entry").count(), 0);
  await prompt(page).getByText("LORE-HARBOUR").waitFor();
  await assertAccessible(page);
  await button(page, "Save").click();
  await page.getByText("Saved as revision 2.").waitFor();
  assert.deepEqual(await played(id), ["LORE-HARBOUR"]);

  await button(page, "Remove the link").click();
  await prompt(page).getByText("LORE-OWN").waitFor();
  await button(page, "Add a lore entry").waitFor();
});

test("a profile can switch its card's linked book off", async () => {
  await add(book("Attic", "LORE-ATTIC"));
  const id = await add(linking("attic"));
  const page = await openAt(world, `profiles/${id}`);
  await page.getByLabel("Play the card’s linked book, “Attic”").uncheck();
  await button(page, "Save").click();
  await eventually(async () => assert.deepEqual((await world.admin("GET", `profiles/${id}`)).without, ["attic"]));
  assert.equal(await played(id), null);
});

test("a card that is dropped with its book is not told to upload it", async () => {
  const folder = writeFiles(world, { "a.json": linking("Reef"), "b.json": book("Reef", "LORE-REEF") });
  const page = await openAt(world, "library");
  await drop(page, [join(folder, "a.json"), join(folder, "b.json")]);
  await page.getByText("2 added").waitFor();
  assert.doesNotMatch(await page.getByRole("region", { name: "Import" }).textContent(), /Worth knowing|expects/);
});

test("a picture that is dropped on the portrait becomes it, and is not imported", async () => {
  const id = await add(card({}));
  const page = await openAt(world, `edit/${id}`);
  const { x, y, width, height } = await page.locator(".editor-portrait .picture").boundingBox();
  await drop(page, [join(writeFiles(world, { "face.gif": GIF }), "face.gif")], { x: x + width / 2, y: y + height / 2 });
  await page.getByText("The portrait is saved.").waitFor();
  assert.equal((await world.admin("GET", `library/${id}`)).has_portrait, true);
  assert.equal(await page.getByRole("region", { name: "Import" }).count(), 0);
  assert.equal(await page.locator(".uploads-drop-zone").count(), 0);
});

test("Try it plays a sample state and reply, and shows the new state, the refusals and the panel", async () => {
  const html =
    "```html\n<body><p id=hp></p><script>hp.textContent = 'HP ' + getAllVariables().stat_data.hp</script></body>\n```";
  const made = card({ entries: [{ comment: "[initvar]", content: "hp: 50", enabled: false }] });
  const rule = { scriptName: "Panel", findRegex: "<hp/>", replaceString: html, placement: [2], markdownOnly: true };
  made.data.extensions = { regex_scripts: [rule] };
  const page = await openAt(world, `edit/${await add(made)}`);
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

test("a card comes by its link on a phone, and a page about it is refused with the reason", async () => {
  const { files, origin } = world.outside;
  files["/cards/For%C3%AAt.json"] = bytesOf({ entries: { 0: { content: "Pines." } } });
  files["/short"] = (response) => response.writeHead(302, { location: "/cards/For%C3%AAt.json" }).end();
  files["/about"] = "<!DOCTYPE html><title>A card</title>";
  const page = await openAt(world, "library", PHONE);
  async function addFrom(path) {
    await button(page, "Add from a link").click();
    await box(page, "Address of the file").fill(origin + path);
    await answer(page, "Add");
  }
  await addFrom("/short");
  await link(page.getByRole("region", { name: "Import" }), "Forêt").waitFor();
  await addFrom("/about");
  await page.getByText("leads to a web page, not to a file").waitFor();
  await addFrom("/gone");
  await page.getByText("The server answered 404").waitFor();
});

test("the export is downloaded, and dropping it again adds nothing", async () => {
  await add(card({}));
  const page = await openAt(world, "library");
  await button(page, "Export everything").click();
  const archive = await downloaded(page, () => answer(page, "Download"));
  await drop(page, [join(writeFiles(world, { "all.zip": archive }), "all.zip")]);
  await page.getByText(/^\d+ already in the library$/).waitFor();
});

test("a player's link cannot reach the private address that the host's can", async () => {
  const { files, origin, hits } = world.outside;
  files["/private.json"] = bytesOf(card({}));
  await world.admin("POST", "players", { name: "Ann" });
  const route = `library?player=Ann&url=${encodeURIComponent(`${origin}/private.json`)}`;
  await assert.rejects(world.admin("POST", route), /could not be fetched/);
  assert.ok(!hits.includes("/private.json"));
});

test("the command imports a file by its address too", async () => {
  const { files, origin, cert } = world.outside;
  files["/by-command.json"] = bytesOf(book("By command", "Gulls."));
  const command = ["import", `${origin}/by-command.json`, "--config", join(world.folder, "config.toml")];
  const { stdout } = await promisify(execFile)(BINARY, command, { env: { SSL_CERT_FILE: cert } });
  assert.match(stdout, /added book by-command/);
});
