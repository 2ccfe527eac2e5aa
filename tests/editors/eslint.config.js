import javascript from "@eslint/js";
import typescript from "typescript-eslint";

export default [
  { ignores: ["**/dist/"] },
  javascript.configs.recommended,
  ...typescript.configs.recommendedTypeChecked.map((config) => ({ ...config, files: ["**/*.ts"] })),
  { files: ["**/*.ts"], languageOptions: { parserOptions: { projectService: true } } },
  // The type checker knows the globals.
  { rules: { "no-undef": "off" } },
];
