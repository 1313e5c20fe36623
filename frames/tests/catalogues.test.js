// Every message that the code asks for is in every language, with the arguments that the code gives.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { parse, Visitor } from "@fluent/syntax";
import ts from "typescript";

const ROOT = join(import.meta.dirname, "../..");
const LANGUAGES = readdirSync(join(ROOT, "locales"));

/** Each catalogue, and the source folders that may use it. */
const USERS = {
  proxy: ["src"],
  common: ["frames/common", "frames/console", "frames/stage", "frames/embed"],
  console: ["frames/console"],
  stage: ["frames/stage", "frames/embed"],
};

function filesIn(folder, ending) {
  const names = existsSync(join(ROOT, folder)) ? readdirSync(join(ROOT, folder), { recursive: true }) : [];
  const wanted = names.filter((name) => ending.test(name));
  return wanted.map((name) => ({ name: join(folder, name), text: readFileSync(join(ROOT, folder, name), "utf8") }));
}

function variablesOf(entry) {
  const names = new Set();
  Object.assign(new Visitor(), { visitVariableReference: (node) => names.add(node.id.name) }).visit(entry);
  return [...names].sort();
}

function messagesOf(language, catalogue) {
  const messages = new Map();
  for (const file of filesIn(`locales/${language}/${catalogue}`, /\.ftl$/)) {
    for (const entry of parse(file.text).body) {
      assert.notEqual(entry.type, "Junk", `${file.name} does not parse at: ${entry.content}`);
      if (entry.type !== "Message") continue;
      assert.ok(!messages.has(entry.id.name), `${file.name} repeats ${entry.id.name}`);
      const text = file.text.slice(entry.value.span.start, entry.value.span.end);
      messages.set(entry.id.name, { file: file.name, variables: variablesOf(entry), text });
    }
  }
  return messages;
}

/** Finds each `phrase!("code", name = value, ...)`. */
function rustUses({ name, text }) {
  const code = text.replace(/^\s*\/\/.*$/gm, "");
  return [...code.matchAll(/\bphrase!\(\s*"([^"]+)"/g)].map((found) => {
    const tokens = code
      .slice(found.index + found[0].length)
      .matchAll(/"(?:[^"\\]|\\.)*"|'.'|,\s*(\w+) =\s|[()[\]{}]/gs);
    const variables = [];
    let depth = 0;
    for (const [token, variable] of tokens) {
      if ("([{".includes(token)) depth++;
      if (")]}".includes(token) && depth-- === 0) break;
      if (variable && depth === 0) variables.push(variable);
    }
    return { file: name, code: found[1], variables: variables.sort() };
  });
}

/** Finds each `t("code", { name: value })`. A code such as `kind-${kind}` uses all that begin so. */
function browserUses({ name, text }) {
  const uses = [];
  function note(code, values) {
    const isListed = !values || (ts.isObjectLiteralExpression(values) && values.properties.every((each) => each.name));
    const variables = isListed ? (values?.properties ?? []).map((each) => each.name.text).sort() : undefined;
    if (ts.isStringLiteralLike(code)) uses.push({ file: name, code: code.text, variables });
    else if (ts.isTemplateExpression(code) && code.head.text) uses.push({ file: name, prefix: code.head.text });
    else if (ts.isConditionalExpression(code)) [code.whenTrue, code.whenFalse].forEach((each) => note(each, values));
    else assert.fail(`${name}: write the code in the call to t(), so that it can be checked`);
  }
  (function visit(node) {
    if (ts.isCallExpression(node) && node.expression.text === "t") note(...node.arguments);
    ts.forEachChild(node, visit);
  })(ts.createSourceFile(name, text, ts.ScriptTarget.Latest));
  return uses;
}

const usesIn = (folder) =>
  folder === "src" ? filesIn(folder, /\.rs$/).flatMap(rustUses) : filesIn(folder, /\.(js|tsx?)$/).flatMap(browserUses);
const asksFor = (use, code) => (use.prefix ? code.startsWith(use.prefix) : code === use.code);

for (const [catalogue, folders] of Object.entries(USERS)) {
  describe(`the catalogue "${catalogue}"`, () => {
    const english = messagesOf("en", catalogue);

    for (const language of LANGUAGES) {
      test(`has the same messages and arguments in ${language} as in English`, () => {
        const other = messagesOf(language, catalogue);
        const differs = (code) => String(english.get(code)?.variables) !== String(other.get(code)?.variables);
        assert.deepEqual([...new Set([...english.keys(), ...other.keys()])].filter(differs), []);
      });

      test(`has backticks in ${language} only where a chat client draws Markdown`, () => {
        const plain = [...messagesOf(language, catalogue)].filter(([, { file }]) => !file.endsWith(".md.ftl"));
        assert.deepEqual(
          plain.filter(([, { text }]) => text.includes("`")).map(([code]) => code),
          [],
        );
      });
    }

    test("has no message that nothing uses", () => {
      const uses = folders.flatMap(usesIn);
      assert.deepEqual(
        [...english.keys()].filter((code) => !uses.some((use) => asksFor(use, code))),
        [],
      );
    });
  });
}

for (const folder of new Set(Object.values(USERS).flat())) {
  test(`${folder} asks only for messages that exist, and gives their arguments`, () => {
    const catalogues = Object.keys(USERS).filter((catalogue) => USERS[catalogue].includes(folder));
    const messages = catalogues.flatMap((catalogue) => [...messagesOf("en", catalogue)]);
    const fits = (use, [code, { variables }]) =>
      asksFor(use, code) && (!use.variables || String(use.variables) === String(variables));
    const wrong = usesIn(folder).filter((use) => !messages.some((message) => fits(use, message)));
    assert.deepEqual(
      wrong.map((use) => `${use.file}: ${use.code ?? use.prefix} (${use.variables})`),
      [],
    );
  });
}
