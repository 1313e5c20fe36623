// Every page and tab, on a phone and in Chinese. Each area's own tests check its dialogs, in English on a desktop.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible } from "./accessibility.js";
import { openAt, PHONE, tidyUp } from "./console-helpers.js";
import { stockForTour, tour } from "./console-tour.js";
import { startWorld } from "./harness.js";

const CHINESE_PHONE = { ...PHONE, locale: "zh-CN" };

const world = await startWorld();
tidyUp(world);
const { key, admin, player } = await stockForTour(world);

async function faultsOf(page, addresses) {
  const faults = [];
  await tour(page, addresses, async (name) => {
    await assertAccessible(page).catch((error) => faults.push(`${name}: ${error.actual ?? error}`));
    const isTooWide = await page.evaluate(() => document.documentElement.scrollWidth > innerWidth);
    if (isTooWide) faults.push(`${name}: wider than the screen`);
    if ((await page.getByText(/^(无法显示|找不到页面)$/).count()) > 0) faults.push(`${name}: not shown`);
  });
  return faults;
}

test("each of the admin's pages is accessible, and fits a phone", async () => {
  assert.deepEqual(await faultsOf(await openAt(world, "", CHINESE_PHONE), admin), []);
});

test("each of a player's pages is accessible, and fits a phone", async () => {
  const page = await world.open(`${world.url}/player#/`, CHINESE_PHONE);
  await page.getByLabel("你的密钥").fill(key);
  await page.keyboard.press("Enter");
  await page.getByRole("navigation").waitFor();
  assert.deepEqual(await faultsOf(page, player), []);
});
