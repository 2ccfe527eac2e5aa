// Follows a reader's paths through the page of `devirt report` in Chromium, on LevelDB and on small projects.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { pathToFileURL } from "node:url";

import type { BrowserContextOptions, Locator, Page } from "playwright-core";

import { launchChromium } from "./chromium";

interface Site {
  path: string;
  line: number;
  name: string;
  verdict: string;
  targets: { name: string }[];
}

const scratch = mkdtempSync(join(tmpdir(), "devirt-report-"));
const browser = await launchChromium();
const incidents: string[] = [];

afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  assert.deepEqual(incidents.splice(0), []);
});
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

const run = (program: string, ...options: string[]) =>
  execFileSync(program, options, { encoding: "utf8", maxBuffer: Infinity }).trim();
const devirt = (...options: string[]) => run(process.env.DEVIRT ?? "target/debug/devirt", ...options);

function copyOf(folder: string, files: Record<string, string> = {}): string {
  const project = mkdtempSync(join(scratch, "project-"));
  cpSync(folder, project, { recursive: true });
  for (const [name, text] of Object.entries(files)) {
    writeFileSync(join(project, name), text);
  }
  return project;
}

function reportOn(project: string, ...options: string[]): string {
  const output = join(mkdtempSync(join(scratch, "page-")), "report.html");
  devirt("report", project, "--output", output, ...options);
  return pathToFileURL(output).href;
}

const sampleReport = (files: Record<string, string>) =>
  reportOn(copyOf(join(import.meta.dirname, "../../samples/shapes"), files));

const leveldb = copyOf(run(join(import.meta.dirname, "../accuracy/accuracy.py"), "path", "leveldb"));
const git = (command: string) =>
  run("git", "-C", leveldb, "-c", "user.name=a", "-c", "user.email=a@b.example", ...command.split(" "));
["init -q", "remote add origin git@git.example:us/leveldb.git", "add .", "commit -qm first"].forEach(git);
const real = reportOn(leveldb, "--world", "closed");
const sites = devirt("sites", leveldb, "--world", "closed", "--format", "jsonl")
  .split("\n")
  .map((line) => JSON.parse(line) as Site);

async function open(url: string, options: BrowserContextOptions = {}): Promise<Page> {
  const page = await (await browser.newContext(options)).newPage();
  page.on("pageerror", (error) => incidents.push(error.message));
  page.on("console", (message) => incidents.push(message.text()));
  page.on("request", (request) => request.url() === url.split("#")[0] || incidents.push(request.url()));
  await page.goto(url);
  await page.locator("h1").waitFor();
  return page;
}

const card = (page: Page, name: string | RegExp) => page.locator(".card", { has: page.getByRole("heading", { name }) });
const rows = (within: Page | Locator) => within.locator(".row").allInnerTexts();
const title = (page: Page) => page.locator("h1").innerText();
const focused = (page: Page) => page.locator(":focus").innerText();
const followFirst = (within: Page | Locator) => within.locator(".title").first().click();
const search = (page: Page, words: string) => page.getByRole("searchbox").fill(words);
const scrolled = (page: Page) => page.evaluate(() => scrollY);

void test("a change leads to its class, a call and a target, and each place can be sent", async () => {
  const page = await open(`${real}#advice?rule=final-class`);
  const visited: [string, string][] = [];
  const step = async (move: Promise<void>, expected: RegExp) => {
    await move;
    assert.match(await title(page), expected);
    visited.push([page.url(), await page.locator("main").innerText()]);
  };
  await step(followFirst(page), /has no subclass/);
  const [name] = (await title(page)).split(" ");
  assert.notDeepEqual(await rows(card(page, "Calls that become direct")), []);
  await step(page.locator(".banner").getByRole("link", { name, exact: true }).click(), new RegExp(`^${name}$`));
  assert.match(await card(page, "can be final").innerText(), /it has no subclass/);
  await step(followFirst(card(page, "Calls on it")), /::/);
  assert.match(await card(page, "Why").innerText(), /hierarchy: 1 class at or below/);
  assert.match((await rows(card(page, "Advice"))).join(), /has no subclass/);
  await step(followFirst(card(page, "Targets")), /^\w+$/);
  for (const [url, text] of visited.toReversed()) {
    assert.equal(await page.locator("main").innerText(), text);
    assert.equal(await (await open(url)).locator("main").innerText(), text);
    await page.goBack();
  }
});

void test("Back, Forward and reload keep the search, the filters, the scrolling and the focus", async () => {
  const page = await open(`${real}#calls`);
  await page.getByRole("searchbox").pressSequentially("iter");
  await page.getByRole("link", { name: /^megamorphic/ }).click();
  await page.getByRole("button", { name: "Show" }).click();
  const link = page.locator(".title").nth(60);
  await link.focus();
  const state = async () => [
    await page.getByRole("searchbox").inputValue(),
    await rows(page),
    await scrolled(page),
    await focused(page),
  ];
  const before = await state();
  await page.keyboard.press("Enter");
  const call = await title(page);
  assert.equal(await scrolled(page), 0);
  await page.goBack();
  assert.deepEqual(await state(), before);
  await page.reload();
  await link.waitFor();
  assert.deepEqual(await state(), before);
  await page.goForward();
  assert.equal(await title(page), call);
  await page.goBack();
  await search(page, "iterator");
  assert.equal(await scrolled(page), 0);
});

void test("a call has all the targets that `sites` gives, each linked to its line at the commit", async () => {
  const named = sites.filter(({ name }) => !name.startsWith("~"));
  const site = named.reduce((one, other) => (other.targets.length > one.targets.length ? other : one));
  assert.ok(site.targets.length > 5);
  const page = await open(`${real}#call/${site.path}:${site.line}/${site.name}`);
  const places = await card(page, "Targets").locator("a.place").all();
  const home = `https://git.example/us/leveldb/blob/${git("rev-parse HEAD")}`;
  assert.equal(places.length, site.targets.length);
  for (const place of places) {
    const [path, line] = (await place.innerText()).split(":");
    assert.equal(await place.getAttribute("href"), `${home}/${path}#L${line}`);
    assert.ok(readFileSync(join(leveldb, path), "utf8").split("\n")[Number(line) - 1].includes(site.name));
  }
  const last = site.targets.at(-1)?.name ?? "";
  await page.goto(`${real}#calls?q=${encodeURIComponent(last)}`);
  const reaching = sites.filter(({ targets }) => targets.some(({ name }) => name === last));
  await page.getByRole("heading", { name: `${reaching.length} calls` }).waitFor();
});

void test("the first screen leads to the calls of a verdict, and to those of a doubt", async () => {
  const page = await open(real);
  assert.match(
    await page.locator(".banner").innerText(),
    new RegExp(`^${sites.length.toLocaleString("en")} virtual calls[^]*world: closed`),
  );
  await page.locator(".legend").getByRole("link", { name: "polymorphic" }).click();
  const count = sites.filter(({ verdict }) => verdict === "polymorphic").length;
  await page.getByRole("heading", { name: `${count} calls` }).waitFor();
  await page.goBack();
  await page.locator(".banner").getByRole("link", { name: "world" }).click();
  assert.match(await focused(page), /^world\s+Which classes/);
  const doubtful = await open(
    sampleReport({
      "lost.cpp": '#include "cpp/shapes.h"\nint lost() { return [](auto* it) { return it->area(); }(p); }',
    }),
  );
  await card(doubtful, "In doubt").getByRole("link", { name: "unknown receiver" }).click();
  await followFirst(card(doubtful, "Why"));
  assert.match((await rows(doubtful)).join(), /^unknown[^]*lost\.cpp:2$/);
});

void test("with a profile it opens on the hot calls, and each leads to its remedy", async () => {
  const project = copyOf(join(import.meta.dirname, "project"), {
    "draw.cpp": `#include "shapes.h"
      struct Square : Shape { int area() const override { return 4; } };
      int total(Shape** all) { int sum = 0; for (int i = 0; i < 9; ++i) sum += all[i]->area(); return sum; }
      int main() { return total(new Shape*[9]{new Circle, new Square}); }`,
    stacks: "main;total;Square::area 40\nmain 60\n",
  });
  const page = await open(reportOn(project, "--profile", join(project, "stacks")));
  assert.match((await rows(page))[0], /^40% Shape::area/);
  await followFirst(page);
  assert.match(await card(page, "A hot call").innerText(), /40% of the run[^]*What to do: .*Square/);
});

void test("the search puts an exact name first, and takes qualified names, places and folders", async () => {
  const page = await open(real);
  for (const words of ["Iterator", "iterator", "leveldb::Iterator"]) {
    await search(page, words);
    assert.match((await rows(page))[0], /Iterator leveldb::Iterator\n/);
  }
  await search(page, "Iterator::Seek");
  assert.match((await rows(page))[0], /\nIterator::Seek →/);
  const { path, line } = sites[100];
  for (const words of [`${path}:${line}`, `C:\\leveldb\\${path.replaceAll("/", "\\")}:${line}:7`]) {
    await search(page, words);
    const expected = sites.filter((site) => site.path === path && site.line === line).map(() => `${path}:${line}`);
    assert.deepEqual(await card(page, "Calls").locator(".place").allInnerTexts(), expected);
  }
  await search(page, "table/");
  await card(page, "Calls").getByRole("link", { name: "All" }).click();
  await page
    .getByRole("heading", { name: `${sites.filter((site) => site.path.includes("table/")).length} calls` })
    .waitFor();
  await search(page, "->seek( Iterator");
  assert.match((await rows(page))[0], /->Seek\(/);
  await search(page, "no such call");
  await page.getByText("Nothing matches").waitFor();
});

void test("it works by keyboard, and a tab or a filter keeps the focus", async () => {
  const page = await open(real);
  await page.keyboard.type("/Comparator");
  await page.keyboard.press("ArrowDown");
  assert.match(await focused(page), /^Comparator /);
  await page.keyboard.press("Enter");
  assert.equal(await focused(page), "Comparator");
  for (const name of [/^Calls \d/, /^polymorphic/, /^hierarchy/]) {
    await page.getByRole("link", { name }).press("Enter");
    assert.match(await focused(page), name);
  }
  assert.match(page.url(), /#calls\?verdict=polymorphic&proof=hierarchy$/);
});

void test("no view is wider than 390 pixels", async () => {
  const page = await open(real, { viewport: { width: 390, height: 800 } });
  const fits = async () =>
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth > innerWidth), false, page.url());
  await fits();
  for (const tab of ["Hot", "Advice", "Calls", "Classes", "Terms"]) {
    await page.getByRole("navigation").getByRole("link", { name: tab }).click();
    await fits();
    if (tab === "Terms") break;
    await followFirst(page);
    await fits();
  }
});

void test("VS Code's theme outranks the system's", async () => {
  const page = await open(real, { colorScheme: "light" });
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  const dark = await background();
  assert.notEqual(dark, light);
  for (const [theme, colorScheme, expected] of [
    ["vscode-light", "dark", light],
    ["vscode-dark", "light", dark],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.evaluate((name) => (document.body.className = name), theme);
    assert.equal(await background(), expected);
  }
});

void test("a hierarchy has each class once, with further bases and those of a library", async () => {
  const diamond = `#include <exception>
    struct Top : std::exception {}; struct Left : virtual Top {}; struct Right : virtual Top {};
    struct Bottom : Left, Right {};`;
  const page = await open(`${sampleReport({ "diamond.cpp": diamond })}#class/Top`);
  assert.deepEqual(await page.locator(".node").allInnerTexts(), ["exception", "Top", "Left", "Bottom", "Right"]);
  assert.match(await page.locator(".branch").nth(3).innerText(), /also derives from Right/);
  await page.getByRole("link", { name: "exception" }).click();
  assert.match(await page.locator(".kind").innerText(), /library/);
});

void test("a list says what it has cut, and the search covers all, also where the code is long", async () => {
  const padding = "x".repeat(70);
  const line = (index: number) =>
    `void f${index}(Shape& it) { /* ${padding} */ it.area(/* n${index}n ${padding} */); }\n`;
  const files = [0, 1, 2].map((file) => {
    const lines = Array.from({ length: 10_000 }, (_, index) => line(file * 10_000 + index));
    return [`many${file}.cpp`, `#include "cpp/shapes.h"\n${lines.join("")}`] as const;
  });
  const page = await open(`${sampleReport(Object.fromEntries(files))}#calls?q=many`);
  assert.equal((await rows(page)).length, 25);
  await page.getByRole("button", { name: "Show more of the other 29,975" }).click();
  assert.equal((await rows(page)).length, 75);
  await search(page, "n29999n");
  await page.getByText("many2.cpp:10001").waitFor();
});

void test("a link from another report offers a search", async () => {
  const page = await open(`${real}#call/db/db_impl.cc:1/Seek%E`);
  assert.match(await title(page), /^This report has no db\/db_impl.cc:1/);
  await page.goto(`${real}#call/db/db_impl.cc:1/SeekToFirst`);
  await page.getByRole("link", { name: "Search for it" }).click();
  assert.match((await rows(page))[0], /SeekToFirst[^]*db\/db_impl.cc:\d+$/);
});

void test("paths and source stay text", async () => {
  const [name, markup] = ["<img src=x onerror=console.log(1)> 5%?#.java", "</script><!--<script><img src=x>"];
  const page = await open(sampleReport({ [name]: `class A { int f(A a) { return a.f(a); } /* ${markup} */ }` }));
  for (const tab of ["Advice", "Calls", "Classes"]) {
    await page.getByRole("navigation").getByRole("link", { name: tab }).click();
    await search(page, "onerror");
    await followFirst(page);
    const banner = await page.locator(".banner").innerText();
    assert.ok(banner.includes(name) && banner.includes(markup), banner);
    assert.equal(await page.locator("img").count(), 0);
  }
});
