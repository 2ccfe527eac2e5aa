// The pieces that several views are made of.

import { addressOf, changedAddress, classAddress } from "./address.js";
import { classes, hasTrait } from "./data.js";
import { append, button, div, faint, html, mono, prose } from "./elements.js";
import { shortPlaceLink } from "./host.js";
import { MEANINGS } from "./terms.js";
import { number } from "./words.js";

/** @import {Address} from "./address.js" */
/** @import {Code, Note} from "./data.js" */
/** @import {Child} from "./elements.js" */

/** @typedef {{title: string, content: Child}} View */

const PAGE_SIZE = 25;

/** @type {Map<string, number>} How far the reader has unfolded each list of the view. */
export const unfolded = new Map();

/** @type {(href: string, ...children: Child[]) => HTMLElement} */
export function link(href, ...children) {
  return html("a", { href }, children);
}

/** @type {(name: string, text?: string) => HTMLElement} A word that leads to its meaning. */
export function term(name, text = name) {
  return html("a", { class: "term", href: addressOf("terms", {}, name), title: MEANINGS.get(name) ?? "" }, text);
}

/** @param {string} color A verdict, a level or a class's trait. */
export function tone(color) {
  return `--tone: var(--${color})`;
}

/** @type {(color: string, text?: string) => HTMLElement} */
export function tag(color, text = color) {
  return html("span", { class: "tag", style: tone(color), title: MEANINGS.get(text) ?? "" }, text);
}

/** @param {string} text */
export function badge(text) {
  return html("span", { class: "badge", title: MEANINGS.get(text) ?? "" }, text);
}

/** @param {Code} code */
export function codeLine([before, name, after]) {
  return html("code", { class: "source" }, before, html("mark", {}, name), after);
}

/** @param {number} id */
export function classLink(id) {
  return html("a", { href: classAddress(id), title: classes.qualified[id] }, mono(classes.name[id]));
}

/** @param {number} id */
export function colorOfClass(id) {
  return ["library", "abstract", "final"].find((trait) => hasTrait(id, trait)) ?? "concrete";
}

/** @type {(heading: Child, aside: Child, ...body: Child[]) => HTMLElement} */
export function card(heading, aside, ...body) {
  return html("section", { class: "card" }, div("heading", html("h2", {}, heading), faint(aside)), body);
}

/** @type {(...children: Child[]) => HTMLElement} */
export function paragraph(...children) {
  return html("p", {}, children);
}

/** @type {(color: string, kind: Child, title: Child, ...details: Child[]) => HTMLElement} The top of a view. */
export function banner(color, kind, title, ...details) {
  const heading = html("h1", { tabindex: "-1" }, title);
  return html("div", { class: "banner", style: tone(color) }, div("kind", kind), heading, details);
}

/** @param {string} title For a view whose tab says it already. */
export function hiddenTitle(title) {
  return html("h1", { class: "unseen", tabindex: "-1" }, title);
}

/** @param {Note["lines"]} lines */
export function bullets(lines) {
  const items = lines.map(({ depth, text, place }) =>
    html("li", { style: `--depth: ${depth}` }, prose(text), " ", shortPlaceLink(place)),
  );
  return html("ul", { class: "bullets" }, items);
}

/** @param {string[]} texts */
export function plainBullets(texts) {
  return texts.length > 0 && bullets(texts.map((text) => ({ depth: 0, text })));
}

/**
 * The first rows, and a button that says how many are left and shows more.
 *
 * @param {string} key Tells it from the view's other lists.
 * @param {ArrayLike<number>} rows
 * @param {(row: number) => HTMLElement} draw
 */
export function list(key, rows, draw, firstCount = PAGE_SIZE) {
  const [box, more] = [html("div", { role: "list" }), button({ class: "more" }, unfold)];
  function extend(/** @type {number} */ count) {
    for (let index = box.childElementCount; index < Math.min(count, rows.length); index++)
      append(box, draw(rows[index]));
    const left = rows.length - box.childElementCount;
    more.hidden = left === 0;
    more.textContent = left > 2 * PAGE_SIZE ? `Show more of the other ${number(left)}` : `Show the other ${left}`;
  }
  function unfold() {
    const shown = box.childElementCount;
    unfolded.set(key, shown + 2 * PAGE_SIZE);
    extend(shown + 2 * PAGE_SIZE);
    box.children[shown].querySelector("a")?.focus();
  }
  extend(unfolded.get(key) ?? firstCount);
  return div("list", box, more, rows.length === 0 && html("p", { class: "empty" }, "Nothing matches."));
}

/** @type {(address: Address, filter: string, counts: Map<string, number>) => Child} */
export function chips(address, filter, counts) {
  const chosen = address.options[filter] ?? "";
  const values = new Set(["", ...[...counts].flatMap(([value, count]) => (count > 0 ? value : [])), chosen]);
  const all = Array.from(values, (value) => {
    const attributes = {
      href: changedAddress(address, { [filter]: value }),
      title: MEANINGS.get(value) ?? "",
      "aria-current": String(value === chosen),
      "data-key": `${filter} ${value}`,
    };
    return html("a", attributes, value ? [`${value} `, faint(number(counts.get(value) ?? 0))] : `any ${filter}`);
  });
  const isChoice = chosen || values.size > 2;
  return isChoice && html("div", { class: "chips", role: "group", "aria-label": filter }, all);
}

/** @param {Map<string, number>} counts */
export function largestFirst(counts) {
  return [...counts].sort((one, other) => other[1] - one[1]);
}

/** @type {(counts: Map<string, number>, key: string, count: number) => void} */
export function tally(counts, key, count) {
  counts.set(key, (counts.get(key) ?? 0) + count);
}
