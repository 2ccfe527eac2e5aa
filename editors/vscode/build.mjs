#!/usr/bin/env node
// Builds a .vsix for one platform, with the server inside.
//
//   node editors/vscode/build.mjs [--server PROGRAM] [--target linux-x64] [--out FILE]
//
// Without --server it builds the server with cargo.

import { execFileSync, execSync } from "node:child_process";
import { chmodSync, copyFileSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const here = dirname(fileURLToPath(import.meta.url));
const repository = join(here, "..", "..");
const { values } = parseArgs({
  options: { server: { type: "string" }, target: { type: "string" }, out: { type: "string" } },
});
const target = values.target ?? `${process.platform}-${process.arch}`;
const bundledServer = join(here, "dist", target.startsWith("win32") ? "devirt.exe" : "devirt");

execSync("npm ci --no-audit --no-fund", { cwd: here, stdio: "inherit" });
const { build } = await import("esbuild");
const { createVSIX } = await import("@vscode/vsce");

rmSync(join(here, "dist"), { recursive: true, force: true });
await build({
  entryPoints: [join(here, "src", "extension.ts")],
  outfile: join(here, "dist", "extension.js"),
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
});
copyFileSync(values.server ?? buildServer(), bundledServer);
chmodSync(bundledServer, 0o755);
copyFileSync(join(repository, "LICENSE"), join(here, "LICENSE"));
await createVSIX({
  cwd: here,
  target,
  packagePath: resolve(values.out ?? `devirt-${target}.vsix`),
  dependencies: false,
  allowMissingRepository: true,
});

/** @returns {string} The program's path, wherever cargo is set to put it. */
function buildServer() {
  const options = [
    "build",
    "--release",
    "--locked",
    "--package",
    "devirt",
    "--message-format",
    "json-render-diagnostics",
  ];
  const output = execFileSync("cargo", options, {
    cwd: repository,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
    maxBuffer: Infinity,
  });
  /** @type {{ executable?: string | null }[]} */
  const messages = JSON.parse(`[${output.trim().split("\n").join(",")}]`);
  const program = messages.findLast((message) => message.executable)?.executable;
  if (!program) {
    throw new Error("cargo built no program");
  }
  return program;
}
