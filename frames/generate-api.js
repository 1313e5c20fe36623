// Writes what is made from the proxy's Rust types: the OpenAPI document, the pages' types and the manual's routes.
// With `--check` it writes nothing, and fails if any of them is stale.

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import openapiTypescript, { astToString } from "openapi-typescript";
import ts from "typescript";
import { routeReference } from "./route-reference.js";

const ROOT = join(import.meta.dirname, "..");
const BINARY = process.env.AGENTRP_BIN ?? join(ROOT, "target/debug/agentrp-proxy");

/** @param {string[]} flags */
const describe = (...flags) => execFileSync(BINARY, ["openapi", ...flags], { encoding: "utf8" });

/**
 * An object that can have no members would otherwise be typed as having any, and so spoil a union that it is in.
 * @param {import("openapi-typescript").SchemaObject} schema
 */
function typeOfEmptyObject(schema) {
  const isEmpty = "additionalProperties" in schema && schema.additionalProperties === false && !schema.properties;
  return isEmpty ? ts.factory.createKeywordTypeNode(ts.SyntaxKind.ObjectKeyword) : undefined;
}

/** @param {string} document */
async function typesOf(document) {
  const options = { emptyObjectsUnknown: true, defaultNonNullable: false, transform: typeOfEmptyObject };
  const types = await openapiTypescript(JSON.parse(document), options);
  return `// Generated from the proxy's Rust types by \`npm run generate\`. Do not edit.\n\n${astToString(types)}`;
}

const admin = describe();
const files = {
  "docs/host/openapi.json": admin,
  "docs/host/routes.md": routeReference(JSON.parse(admin)),
  "frames/generated/admin.d.ts": await typesOf(admin),
  "frames/generated/stage.d.ts": await typesOf(describe("--stage")),
};

for (const [name, text] of Object.entries(files)) {
  const path = join(ROOT, name);
  if (!process.argv.includes("--check")) {
    writeFileSync(path, text);
  } else if (!existsSync(path) || readFileSync(path, "utf8") !== text) {
    console.error(`${name} is stale. Run \`cargo build\`, then \`npm --prefix frames run generate\`.`);
    process.exitCode = 1;
  }
}
