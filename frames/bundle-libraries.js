// Run by build.rs, beside a fresh node_modules: writes each card library as one classic script.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";

const folder = process.argv[2];
const entries = {
  lodash: "import _ from 'lodash'; globalThis._ = _;",
  zod: "import * as z from 'zod'; globalThis.z = z;",
  yaml: "import * as YAML from 'yaml'; globalThis.YAML = YAML;",
  jquery: "import $ from 'jquery'; globalThis.$ = globalThis.jQuery = $;",
  vue: "import * as Vue from 'vue/dist/vue.esm-browser.prod.js'; globalThis.Vue = Vue;",
};

for (const [name, contents] of Object.entries(entries)) {
  const stdin = { contents, resolveDir: process.cwd() };
  buildSync({ stdin, bundle: true, minify: true, legalComments: "eof", outfile: join(folder, `${name}.js`) });
}

// Modules that stand in for a CDN's copy by exporting the members of the global.
for (const [name, global] of Object.entries({ lodash: "_", zod: "z", yaml: "YAML" })) {
  const module = await import(name);
  const members = Object.keys(name === "lodash" ? module.default : module).filter((member) => member !== "default");
  const locals = members.map((member, index) => `${member}: m${index}`);
  const exported = members.map((member, index) => `m${index} as ${member}`);
  const source = `const {${locals}} = globalThis.${global}; export {${exported}}; export default globalThis.${global};`;
  writeFileSync(join(folder, `${name}.exports.js`), source);
}
