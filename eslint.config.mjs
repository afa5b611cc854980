import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/target/"] },
  js.configs.recommended,
  { files: ["editors/**/*.js"], languageOptions: { sourceType: "commonjs", globals: globals.node } },
  { files: ["headless/**/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["headless/**/*.mjs"], languageOptions: { globals: globals.node } },
];
