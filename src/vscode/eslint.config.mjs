// Also for the web page's player, in src/web/player.
import js from "@eslint/js";

export default [
  js.configs.recommended,
  { files: ["extension.js"], languageOptions: { sourceType: "commonjs" } },
  // tsc knows the browser's globals, and finds any name that is not defined.
  { ignores: ["extension.js"], rules: { "no-undef": "off" } },
];
