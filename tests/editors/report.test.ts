// Opens the page of `devirt report` in Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { pathToFileURL } from "node:url";

import type { Page } from "playwright-core";

import { launchChromium } from "./chromium";

const scratch = mkdtempSync(join(tmpdir(), "devirt-report-"));
const browser = await launchChromium();
const incidents: string[] = [];

afterEach(() => assert.deepEqual(incidents.splice(0), []));
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

/** The report on the sample project with some more files. */
async function openReport(files: Record<string, string> = {}): Promise<Page> {
  const project = mkdtempSync(join(scratch, "project-"));
  cpSync(join(import.meta.dirname, "../../samples/shapes"), project, { recursive: true });
  for (const [name, text] of Object.entries(files)) {
    writeFileSync(join(project, name), text);
  }
  const output = join(project, "report.html");
  execFileSync(process.env.DEVIRT ?? "target/debug/devirt", ["report", project, "--output", output]);
  const [page, url] = [await browser.newPage(), pathToFileURL(output).href];
  page.on("pageerror", (error) => incidents.push(error.message));
  page.on("console", (message) => incidents.push(message.text()));
  page.on("request", (request) => request.url() === url || incidents.push(request.url()));
  await page.goto(url);
  return page;
}

const rows = (page: Page) => page.locator(".row").allInnerTexts();
const openTab = (page: Page, name: string) => page.getByRole("tab", { name }).click();

void test("the advice is ranked, has details, and can be picked by rule", async () => {
  const page = await openReport();
  assert.match((await rows(page))[0], /Circle has no subclass; marking it final makes 2 calls direct/);
  await page.locator("summary").first().click();
  assert.match((await rows(page))[0], /cpp\/main\.cpp:15 this call becomes direct/);
  await page.getByRole("button", { name: "unused-virtual" }).click();
  assert.match((await rows(page)).join(), /^unused-virtual[^]*Shape::label is never called[^]*cpp\/shapes\.h:9$/);
});

void test("a count by verdict and proof leads to its calls, which the search narrows", async () => {
  const page = await openReport();
  await page.getByRole("row", { name: "polymorphic" }).getByRole("button", { name: "2" }).first().click();
  assert.equal((await rows(page)).length, 2);
  await page.getByRole("searchbox").fill("SHAPE->area( circle");
  const [only, ...others] = await rows(page);
  assert.match(only, /Shape::area → Circle \| Square/);
  assert.deepEqual(others, []);
  await page.getByRole("searchbox").fill("no such call");
  assert.equal(await page.locator(".empty").count(), 1);
});

void test("a hierarchy is drawn with each class once, an edge for each base, and no overlap", async () => {
  const diamond = `struct Top { virtual ~Top(); }; struct Left : virtual Top {}; struct Right : virtual Top {};
    struct Bottom : Left, Right {};`;
  const page = await openReport({ "diamond.cpp": diamond });
  await openTab(page, "Hierarchies");
  assert.match(await page.locator(".root").first().innerText(), /^Shape\s+3 classes/);
  await page.getByRole("button", { name: "Top" }).click();
  assert.deepEqual(await page.locator("svg text").allTextContents(), ["Top", "Left", "Bottom", "Right"]);
  assert.equal(await page.locator("svg path").count(), 4);
  const boxes = await page.$$eval("svg rect", (all) => all.map((rect) => rect.getBoundingClientRect()));
  for (const [index, one] of boxes.entries()) {
    const isApart = (other: DOMRect) => one.right < other.left || one.bottom < other.top;
    assert.ok(boxes.slice(index + 1).every(isApart));
  }
  await page.getByRole("button", { name: "Brush" }).click();
  assert.deepEqual(await page.locator("svg text").allTextContents(), ["Brush 1 call", "Marker", "Pencil 1 call"]);
});

void test("of many calls only the first are drawn, and the search covers all", async () => {
  const calls = Array.from({ length: 20_000 }, (_, index) => `void f${index}(Shape& shape) { shape.area(); }\n`);
  const page = await openReport({ "many.cpp": `#include "cpp/shapes.h"\n${calls.join("")}` });
  await openTab(page, "Calls");
  assert.equal(await page.locator(".row").count(), 100);
  await page.getByRole("button", { name: "Show more" }).click();
  assert.equal(await page.locator(".row").count(), 200);
  await page.getByRole("searchbox").fill("f19999");
  assert.match((await rows(page)).join(), /many\.cpp:20001$/);
});

void test("paths and source stay text", async () => {
  const [name, markup] = ["<img src=x onerror=console.log(1)>.java", "</script><!--<script><img src=x>"];
  const page = await openReport({ [name]: `class A { int f(A a) { return a.f(a); } /* ${markup} */ }` });
  await page.getByRole("searchbox").fill("onerror");
  for (const tab of ["Advice", "Calls"]) {
    await openTab(page, tab);
    const [row] = await rows(page);
    assert.ok(row.includes(name) && row.includes(markup), row);
    assert.equal(await page.locator("img").count(), 0);
  }
});
