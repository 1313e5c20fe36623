import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { "no-unused-vars": ["error", { argsIgnorePattern: "^_+$" }], eqeqeq: "error", "prefer-const": "error" } },
  // `api`, `imports` and `sandbox` also run in QuickJS, so they get no browser globals.
  { files: ["{common,console,frame,stage}/**"], languageOptions: { globals: globals.browser } },
  { files: ["*.js", "tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
