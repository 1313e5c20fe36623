import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, afterEach, test } from "node:test";
import { ADMIN_TOKEN, card, eventually, frontend, sample, startWorld } from "./harness.js";

const world = await startWorld();
afterEach(() => world.closePages());
after(() => world.stop());

const file = (name, content) => ({
  name,
  mimeType: "application/json",
  buffer: Buffer.from(typeof content === "string" ? content : JSON.stringify(content)),
});
const button = (page, name) => page.getByRole("button", { name, exact: true });

async function downloaded(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return readFileSync(await download.path());
}

test("from signing in and dropping files to the first reply", async () => {
  const page = await world.open(`${world.url}/admin`);
  await page.getByLabel("Admin token").fill(ADMIN_TOKEN);
  await page.keyboard.press("Enter");
  await page.getByText("Your library is empty").waitFor();
  await page.evaluate(
    (json) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([json], "odile.json"));
      dataTransfer.items.add(new File([json.slice(0, 99)], "cut.json"));
      dispatchEvent(new DragEvent("drop", { dataTransfer }));
    },
    JSON.stringify(sample("odile.json")),
  );
  await page.getByText(/cut\.json: the file is cut off/).waitFor();
  await page.locator(".tile").click();
  await page.getByText("Lore (5)").click();
  await page.getByText("The map room", { exact: false }).first().waitFor();
  assert.equal(JSON.parse(await downloaded(page, "V2 JSON")).spec, "chara_card_v2");

  const [base, model] = await page.locator(".copy code").allTextContents();
  assert.equal(base, `${world.url}/v1`);
  assert.match(await world.chatWith(model).say("Hello.", "Boots off."), /The door opens[^]*Boots off\.$/);
});

test("a profile is made, tested and used", async () => {
  const page = await world.openConsole();
  const files = [file("a.json", card({})), file("Tides.json", { entries: [{ content: "TIDE-LORE", constant: true }] })];
  await page.locator("input[type=file]").setInputFiles(files);
  await page.getByText("book added").waitFor();
  await page.getByRole("link", { name: "Profiles" }).click();
  await page.getByRole("link", { name: "New profile" }).click();
  await page.getByLabel("The model name").fill("night shift");
  await page.getByLabel("Card").selectOption({ index: 1 });
  await page.getByLabel("Tides").check();
  await page.locator("[name=persona]").fill("Wren");
  await button(page, "Test the connection").click();
  await page.getByText("Connected.").waitFor();
  await button(page, "Save").click();
  await page.getByText("In your chat client").waitFor();
  await world.chatWith("night shift").say("Hello.");
  assert.match(world.prompt(), /Wren[^]*TIDE-LORE/);
});

test("a Session shows its branches, changes and prompt, and its export can be resumed", async () => {
  const chat = await world.play(card({ entries: [{ comment: "Gulls", keys: ["gull"], content: "GULL-LORE" }] }));
  await chat.say("A gull.", "First try. _.add('hp', -1);");
  await chat.regenerate("<img src=x onerror=alert(1)> Second try. _.add('hp', -7);");
  const page = await world.openConsole();
  await page.getByRole("link", { name: "Sessions" }).click();
  await page.locator("a.line").first().click();
  assert.match(await page.locator(".tree .tree").textContent(), /First try/);
  assert.equal(await page.locator("main img").count(), 0);
  assert.equal(await page.locator(".chart button").count(), 2);
  await page.getByRole("row", { name: "hp 43" }).waitFor();
  await page.getByRole("row", { name: 'Gulls the key "gull" matched' }).waitFor();
  assert.equal(await page.locator(".part.tail", { hasText: "GULL-LORE" }).count(), 1);

  const { id } = await world.admin("POST", "library?filename=saved.jsonl", await downloaded(page, "Export JSONL"));
  const resumed = world.chatWith(chat.model);
  assert.match(await resumed.say(`/rp resume ${id}`), /Second try/);
  assert.equal((await resumed.state()).stat_data.hp, 43);
});

test("grants are listed by class, approved and revoked, and a card can be deleted", async () => {
  const { id } = await world.admin(
    "POST",
    "library",
    card({ greetings: [frontend(`<img src="${world.outside.origin}/a.png">`)] }),
  );
  const page = await world.openConsole();
  await page.goto(`${world.url}/admin#/library/${id}`);
  const grants = () => world.admin("GET", `library/${id}/grants`);
  for (const approved of [true, false]) {
    await page.getByRole("group", { name: "Images" }).getByLabel(world.outside.origin).setChecked(approved);
    await eventually(async () => assert.equal((await grants()).grants[0].approved, approved));
  }
  await page.getByLabel("Compatibility mode").click();
  await button(page, "Turn on").click();
  await eventually(async () => assert.ok((await grants()).compatibility_mode));
  await button(page, "Delete").click();
  await button(page.getByRole("dialog"), "Delete").click();
  await page.getByRole("heading", { name: "Library" }).waitFor();
  assert.ok((await world.admin("GET", "library")).data.every((item) => item.id !== id));
});
