// Importing a file by its address.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { answer, box, button, bytesOf, link, openAt, PHONE, tidyUp } from "./console-helpers.js";
import { BINARY, book, card, startWorld } from "./harness.js";

const world = await startWorld();
tidyUp(world);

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
