// Builds the .vsix, installs it in VS Code, and uses it with no settings.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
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
  await editor.line("shapes[0]->area() runs Circle;").waitFor();
  const square = '#include "shapes.h"\nstruct Square : Shape { int area() const override { return 4; } } square;\n';
  writeFileSync(join(project, "square.cpp"), square);
  await editor.line("shapes[0]->area() runs Circle or Square;").waitFor();
  await editor.page.locator('[id$="devirt.status"][aria-label*="4 files"]').waitFor();
});

void test("Ctrl+click on a name in a hint leads to its body, with no other extension", async () => {
  await editor.clickLink(editor.line("shapes[0]->area()").getByText("Circle", { exact: true }));
  await editor.line("int Circle::area() const { return 3; }").waitFor();
  await editor.page.locator(".statusbar-item", { hasText: "Ln 3, Col 13" }).waitFor();
  await editor.page.locator(".codelens-decoration a", { hasText: "1 virtual call" }).waitFor();
  await editor.pick("draw.cpp");
  await editor.line("shapes[0]->area() runs Circle or Square;").waitFor();
});

void test("the Problems panel lists the findings of a file that is not open", async () => {
  await editor.pick(">devirt: List Findings of the Whole Project");
  const finding = editor.page.locator(".markers-panel .monaco-list-row", { hasText: "is never called" });
  await finding.waitFor();
  await editor.pick(">devirt: List Findings of Open Files Only");
  await finding.waitFor({ state: "detached" });
  await editor.pick(">View: Toggle Panel Visibility");
});

void test("the hover explains the call", async () => {
  await editor.goTo(3, 48);
  await editor.pick(">Show or Focus Hover");
  await editor.page.locator(".monaco-hover", { hasText: "is polymorphic: 2 targets" }).waitFor();
  await editor.page.keyboard.press("Escape");
});

void test("a call leads to its target, also from its receiver", async () => {
  await editor.goTo(4, 42);
  await editor.pick(">devirt: Go to Call Targets");
  await editor.line("int Circle::area() const { return 3; }").waitFor();
});

void test("dead code is faded and warned of", async () => {
  await editor.pick("shapes.h");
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
  await editor.pick("draw.cpp");
  await editor.line("circles[0]->area() runs Circle (direct);").waitFor();
});

void test("hints can be turned off and on, also across a restart", async () => {
  await editor.pick(">devirt: Toggle Hints");
  await editor.line("shapes[0]->area();").waitFor();
  await editor.pick(">devirt: Restart Server");
  await editor.pick(">devirt: Toggle Hints");
  await editor.line("circles[0]->area() runs Circle (direct);").waitFor();
});

void test("`auto` in the settings screen overrides devirt.toml", async () => {
  writeFileSync(join(project, "devirt.toml"), 'world = "open"\n');
  await editor.line("shapes[0]->area() runs Circle or Square?;").waitFor();
  await editor.pick(">Preferences: Open User Settings", "Preferences: Open User Settings");
  await editor.page.locator(".settings-editor .suggest-input-container").click();
  await editor.page.keyboard.insertText("@id:devirt.world");
  await editor.page.locator('[data-key="devirt.world"] select').selectOption({ label: "auto" });
  await editor.page.locator('.setting-item-contents.is-configured[data-key="devirt.world"]').waitFor();
  await editor.page.locator(".tab", { hasText: "draw.cpp" }).click();
  await editor.line("shapes[0]->area() runs Circle or Square;").waitFor();
});

void test("the log and the report open", async () => {
  await editor.pick(">devirt: Show Log");
  await editor.line("read 4 files of").waitFor();
  await editor.pick(">devirt: Open Report");
  await editor.report().getByText("unused-virtual").first().waitFor({ state: "attached" });
});

void test("the report has its own history, opens a place's file, and can be saved", { timeout: 180_000 }, async () => {
  const report = editor.report();
  await report.getByRole("link", { name: "is never called" }).first().click();
  await report.getByRole("heading", { name: "What to do" }).waitFor();
  await report.getByRole("button", { name: "Back" }).click();
  await report.getByRole("heading", { name: "In doubt" }).waitFor();
  await report.getByRole("button", { name: "Forward" }).click();
  await report.locator(".banner .place").click();
  await editor.page.locator(".editor-group-container.active", { hasText: "corners" }).first().waitFor();
  await report.getByRole("button", { name: "Save" }).click();
  await editor.page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
  const saved = join(project, "devirt-report.html");
  while (!existsSync(saved) || !readFileSync(saved, "utf8").includes("</html>")) {
    await editor.page.waitForTimeout(100);
  }
});

void test("with two folders the report is of the one that is picked", async () => {
  const other = join(scratch, "zoo");
  mkdirSync(other);
  writeFileSync(join(other, "Zoo.java"), "interface Zebra { void graze(); }\n");
  const workspace = join(scratch, "both.code-workspace");
  writeFileSync(workspace, JSON.stringify({ folders: [{ path: project }, { path: other }] }));
  await editor.openWorkspace(workspace, join(project, "draw.cpp"));
  await editor.line("shapes[0]->area() runs Circle").waitFor();
  await editor.closeEditors();
  await editor.pick(">devirt: Open Report");
  await editor.page.locator(".quick-input-list .monaco-list-row", { hasText: "zoo" }).click();
  await editor.report().getByText("Zebra").first().waitFor({ state: "attached" });
});
