// Editing a story's game state.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible } from "./accessibility.js";
import { answer, box, button, link, openAt, tidyUp } from "./console-helpers.js";
import { card, eventually, startWorld } from "./harness.js";

const world = await startWorld();
tidyUp(world);

const ZOD = "https://testingcf.jsdelivr.net/gh/StageDog/tavern_resource/dist/util/mvu_zod.js";
const number = (page, name) => page.getByRole("spinbutton", { name, exact: true });
const game = async (chat) => (await chat.state()).stat_data;

async function openState(state, scripts) {
  const chat = await world.play(card({ scripts }));
  await world.admin("PUT", `sessions/${chat.session}/state`, { stat_data: state });
  return { chat, page: await openAt(world, `sessions/${chat.session}?tab=state`) };
}

async function save(page) {
  await button(page, "Save the state").click();
  await page.getByRole("status").getByText("Saved").waitFor();
}

test("every kind of value has a field, and values are added and removed", async () => {
  const trust = "How far Mira trusts you, from 0 to 100";
  const { chat, page } = await openState({
    hp: 50,
    place: "quay",
    awake: true,
    bag: ["rope", "lamp"],
    mira: { trust: [10, trust], mood: ["calm", "What Mira shows of her feelings"] },
    gone: 1,
    $own: 1,
  });
  await number(page, "hp").fill("9");
  await box(page, "place").fill("<b>ferry</b>");
  await page.getByRole("switch", { name: "awake" }).click();
  await page.getByText(trust).waitFor();
  await number(page, "trust").fill("11");
  await box(page, "mood").fill("wary");
  await button(page, "Remove “bag 1”").click();
  await button(page, "Add to “bag”").click();
  await box(page, "bag 2").fill("a map of the far shore and of all its paths");
  await button(page, "Remove “gone”").click();
  await button(page, "Add to “mira”").click();
  await box(page, "Name").fill("trust");
  await page.getByText("There is already a value of that name.").waitFor();
  await box(page, "Name").fill("coins");
  await page.keyboard.press("Enter");
  await number(page, "coins").fill("3");
  await assertAccessible(page);
  await save(page);
  assert.deepEqual(await game(chat), {
    hp: 9,
    place: "<b>ferry</b>",
    awake: false,
    bag: ["lamp", "a map of the far shore and of all its paths"],
    mira: { trust: [11, trust], mood: ["wary", "What Mira shows of her feelings"], coins: 3 },
    $own: 1,
  });
});

test("the state is edited as JSON too, and so are the other scopes", async () => {
  const { chat, page } = await openState({ hp: 50 });
  await page.getByText("Edit as JSON").click();
  await box(page, "Game state").fill('{"hp": 9}');
  await box(page, "Chat variables").fill('{"day": 2}');
  await save(page);
  const { stat_data: data, scopes } = await chat.state();
  assert.deepEqual([data, scopes.chat], [{ hp: 9 }, { day: 2 }]);
  assert.equal(await number(page, "hp").inputValue(), "9");
});

test("a value that the card changes is shown as it was stored, and one that it refuses stays to be mended", async () => {
  const schema = "z.object({ hp: z.number().min(0).transform((hp) => Math.min(hp, 100)) })";
  const scripts = { schema: `import { registerMvuSchema } from "${ZOD}"; registerMvuSchema(${schema});` };
  const { chat, page } = await openState({ hp: 100 }, scripts);
  await number(page, "hp").fill("150");
  await save(page);
  await page.getByText("Saved, but the card’s rules changed some values.").waitFor();
  await page.getByRole("row", { name: "hp 150 100" }).waitFor();
  assert.deepEqual([await number(page, "hp").inputValue(), await game(chat)], ["100", { hp: 100 }]);
  await assertAccessible(page);

  await number(page, "hp").fill("-1");
  await button(page, "Save the state").click();
  await page.getByText("Not saved.").waitFor();
  assert.deepEqual([await number(page, "hp").inputValue(), await game(chat)], ["-1", { hp: 100 }]);
});

test("a save leaves what turns have changed meanwhile, and asks where both changed one value", async () => {
  const { chat, page } = await openState({ hp: 50, gold: 1, bag: ["rope"] });
  await number(page, "gold").fill("20");
  await button(page, "Add to “bag”").click();
  await box(page, "bag 2").fill("map");
  await chat.say("Ow.", "Hit. _.add('hp', -2); _.set('bag', ['rope', 'lamp']);");
  await save(page);
  assert.deepEqual(await game(chat), { hp: 48, gold: 20, bag: ["rope", "lamp", "map"] });

  await number(page, "hp").fill("60");
  await chat.say("Again.", "Hit again. _.add('hp', -1); _.add('gold', 1);");
  await eventually(async () => assert.equal(await number(page, "gold").inputValue(), "21"));
  await button(page, "Save the state").click();
  await page.getByRole("dialog").getByRole("row", { name: "hp 47 60" }).waitFor();
  await answer(page, "Cancel");
  assert.equal((await game(chat)).hp, 47);
  await button(page, "Save the state").click();
  await answer(page, "Save mine");
  await eventually(async () => assert.equal((await game(chat)).hp, 60));

  await number(page, "hp").fill("1");
  await link(page, "All stories").click();
  await answer(page, "Discard changes");
  await page.getByRole("heading", { name: "Stories" }).waitFor();
});

test("a turn that ends in the middle of a save is kept", async () => {
  const { chat, page } = await openState({ bag: ["rope"] });
  await button(page, "Add to “bag”").click();
  await box(page, "bag 2").fill("map");
  const playFirst = async (route) => {
    await chat.say("I look.", "A lamp. _.set('bag', ['rope', 'lamp']);");
    await route.fallback();
  };
  await page.route(/\/state\?version/, playFirst, { times: 1 });
  await save(page);
  assert.deepEqual(await game(chat), { bag: ["rope", "lamp", "map"] });
});
