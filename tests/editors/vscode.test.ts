// Builds the .vsix, installs it in VS Code, and uses it with no settings.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { Workbench } from "./workbench";

const scratch = mkdtempSync(join(tmpdir(), "devirt-vscode-"));
const project = join(scratch, "c++ project");
let editor: Workbench;

before(async () => {
  const vsix = join(scratch, "devirt.vsix");
  const server = process.env.DEVIRT ?? "target/debug/devirt";
  execFileSync("node", [
    join(import.meta.dirname, "../../editors/vscode/build.mjs"),
    "--server",
    server,
    "--out",
    vsix,
  ]);
  cpSync(join(import.meta.dirname, "project"), project, { recursive: true });
  editor = await Workbench.start(vsix, join(scratch, "home"));
  await editor.openFolder(project, "draw.cpp");
});

after(async () => {
  await editor.stop();
  rmSync(scratch, { recursive: true, maxRetries: 5 });
});

void test("a call has its hint, which follows the disk", async () => {
  await editor.line("shapes[0]->area() → Circle;").waitFor();
  const square = '#include "shapes.h"\nstruct Square : Shape { int area() const override { return 4; } } square;\n';
  writeFileSync(join(project, "square.cpp"), square);
  await editor.line("shapes[0]->area() → Circle | Square;").waitFor();
  assert.match((await editor.page.locator('[id$="devirt.status"]').getAttribute("aria-label")) ?? "", /3 files/);
});

void test("the hover explains the call", async () => {
  await editor.goTo(3, 48);
  await editor.pick(">Show or Focus Hover");
  await editor.page.locator(".monaco-hover", { hasText: "is polymorphic: 2 targets" }).waitFor();
  await editor.page.keyboard.press("Escape");
});

void test("a call leads to its target, where dead code is faded and warned of", async () => {
  await editor.goTo(4, 53);
  await editor.pick(">devirt: Go to Call Targets");
  await editor.line("struct Circle : Shape").waitFor();
  await editor.page.locator(".squiggly-warning").waitFor();
  assert.equal(await editor.page.locator(".squiggly-inline-unnecessary").textContent(), "corners");
});

void test("a lens lists its places", async () => {
  await editor.page.locator(".codelens-decoration a", { hasText: "2 subclasses" }).click();
  await editor.page.locator(".peekview-widget .monaco-list-row", { hasText: "square.cpp" }).waitFor();
  await editor.page.keyboard.press("Escape");
});

void test("the quick fix marks the class final, and the call in the other file turns direct", async () => {
  await editor.goTo(8, 10);
  await editor.page.keyboard.press("Control+.");
  await editor.page.locator(".action-widget .monaco-list-row.focused", { hasText: "final" }).waitFor();
  await editor.page.keyboard.press("Enter");
  await editor.line("struct Circle final : Shape").waitFor();
  await editor.page.locator(".tab", { hasText: "draw.cpp" }).click();
  await editor.line("circles[0]->area() → Circle (direct);").waitFor();
});

void test("hints can be turned off and on, also across a restart", async () => {
  await editor.pick(">devirt: Toggle Hints");
  await editor.line("shapes[0]->area();").waitFor();
  await editor.pick(">devirt: Restart Server");
  await editor.pick(">devirt: Toggle Hints");
  await editor.line("circles[0]->area() → Circle (direct);").waitFor();
});

void test("the log and the report open", async () => {
  await editor.pick(">devirt: Show Log");
  await editor.line("read 3 files of").waitFor();
  await editor.pick(">devirt: Open Report");
  await editor.page
    .frameLocator("iframe.webview")
    .frameLocator("#active-frame")
    .getByText("unused-virtual")
    .first()
    .waitFor({ state: "attached" });
});
