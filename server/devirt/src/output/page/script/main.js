// Shows the view that the address names, and keeps the history, the scrolling and the focus in step with it.

import { addressOf, changedAddress, findCall, findClass, findFinding, parseAddress } from "./address.js";
import { callView } from "./call.js";
import { classView } from "./class.js";
import { data } from "./data.js";
import { append, byId, faint, html, mono, refill } from "./elements.js";
import { findingView } from "./finding.js";
import { hostTools } from "./host.js";
import { adviceView, callsView, classesView, hotView, resultsOf, searchView, termsView } from "./lists.js";
import { overview } from "./overview.js";
import { banner, link, paragraph, unfolded } from "./parts.js";
import { search } from "./search.js";
import { counted, number } from "./words.js";

/** @import {Address} from "./address.js" */
/** @import {Results} from "./lists.js" */
/** @import {View} from "./parts.js" */

/** @typedef {{scroll: number, focus: number, unfolded: [string, number][]}} Bookmark Where the reader left a view. */

/** @type {{view: string, title: string, part?: string, rows?: "hot" | "findings" | "calls" | "classes"}[]} */
const TABS = [
  { view: "overview", title: "Overview" },
  { view: "hot", title: "Hot", rows: "hot" },
  { view: "advice", title: "Advice", part: "finding", rows: "findings" },
  { view: "calls", title: "Calls", part: "call", rows: "calls" },
  { view: "classes", title: "Classes", part: "class", rows: "classes" },
  { view: "terms", title: "Terms" },
];

/** @type {Map<string, (address: Address, results: Results) => View>} */
const VIEWS = new Map([
  ["overview", overview],
  ["search", searchView],
  ["hot", hotView],
  ["advice", adviceView],
  ["calls", callsView],
  ["classes", classesView],
  ["terms", termsView],
  ["finding", (address) => viewOfRow(address, findFinding, findingView)],
  ["call", (address) => viewOfRow(address, findCall, callView)],
  ["class", (address) => viewOfRow(address, findClass, classView)],
]);

/** In more code than this a key is answered from the names and paths, and the code is searched in the next pause. */
const MAX_CODE_SEARCHED_AT_ONCE = 4_000_000;
const PAUSE_MILLISECONDS = 200;

const searchBox = /** @type {HTMLInputElement} */ (byId("search"));
const everything = resultsOf(search("", false), "");
let pauseTimer = 0;

append(byId("home"), [" ", link(addressOf("overview"), data.project)]);
append(byId("tools"), hostTools());
append(byId("footer"), [
  `Made by devirt ${data.version}. Press `,
  mono("/"),
  " to search, and the arrow keys to move in a list.",
]);
history.scrollRestoration = "manual";
restore();
addEventListener("popstate", restore);
addEventListener("scrollend", leaveBookmark);
// VS Code's panel has a handler of its own for links, which must not see these.
addEventListener("click", onClick, { capture: true });
addEventListener("keydown", onKey);
searchBox.addEventListener("input", onSearch);

/** @param {boolean} looksInCode */
function draw(looksInCode = true) {
  clearTimeout(pauseTimer);
  const address = parseAddress(location.hash);
  const query = address.options.q ?? "";
  if (searchBox.value.trim() !== query) searchBox.value = query;
  const results = query ? resultsOf(search(query, looksInCode), query) : everything;
  const { title, content } = (VIEWS.get(address.view) ?? missingView)(address, results);
  document.title = `${title} · ${data.project} · devirt`;
  refill(byId("tabs"), tabs(address, results));
  refill(byId("view"), content);
  byId("view").ariaBusy = String(!looksInCode);
  const counts = [counted(results.classes.length, "class"), counted(results.calls.length, "call")];
  byId("spoken").textContent = query && counts.join(", ");
}

/** @type {(address: Address, results: Results) => HTMLElement[]} */
function tabs(address, results) {
  return TABS.map(({ view, title, part, rows }) => {
    const href = addressOf(view, rows && { q: address.options.q });
    const attributes = { href, "aria-current": String([view, part].includes(address.view)), "data-key": view };
    return html("a", attributes, title, rows && [" ", faint(number(results[rows].length))]);
  });
}

/** @type {(address: Address, find: (name: string) => number | undefined, show: (row: number, address: Address) => View) => View} */
function viewOfRow(address, find, show) {
  const found = find(address.subject);
  return found === undefined ? missingView(address) : show(found, address);
}

/** @type {(address: Address) => View} */
function missingView({ view, subject }) {
  const q = view === "call" ? subject.replace(/:\d+\//, " ") : subject.replace(/^[\w-]+\//, "");
  const offer = link(addressOf("search", { q: q.replace(/~\d+$/, "") }), "Search for it");
  const advice = paragraph("The link may be for a report of another commit or folder. ", offer, ".");
  return {
    title: "Not found",
    content: banner("unknown", null, ["This report has no ", mono(subject || view)], advice),
  };
}

// The history

function focusable() {
  return /** @type {HTMLElement[]} */ ([...document.querySelectorAll("a, button, input")]);
}

function leaveBookmark() {
  const focus = focusable().findIndex((element) => element === document.activeElement);
  history.replaceState(/** @satisfies {Bookmark} */ ({ scroll: scrollY, focus, unfolded: [...unfolded] }), "");
}

function restore() {
  /** @type {Bookmark | null} */
  const bookmark = history.state;
  unfolded.clear();
  for (const [key, count] of bookmark?.unfolded ?? []) unfolded.set(key, count);
  draw();
  if (!bookmark) return startAtTop();
  scrollTo(0, bookmark.scroll);
  focusable()[bookmark.focus]?.focus({ preventScroll: true });
}

function startAtTop() {
  scrollTo(0, 0);
  const start = byId("view").querySelector(".chosen") ?? byId("view").querySelector("h1");
  if (start instanceof HTMLElement) start.focus();
}

/** @param {HTMLAnchorElement} anchor */
function follow(anchor) {
  const href = anchor.getAttribute("href") ?? "";
  const { key } = anchor.dataset;
  const { top } = anchor.getBoundingClientRect();
  leaveBookmark();
  if (href !== location.hash) history.pushState(null, "", withHash(href));
  unfolded.clear();
  draw();
  // A tab or a filter is there again in the new view, and stays under the reader's hand.
  const twin = key && focusable().find((element) => element.dataset.key === key);
  if (!twin) return startAtTop();
  scrollTo(0, twin.closest("nav") ? 0 : scrollY + twin.getBoundingClientRect().top - top);
  twin.focus({ preventScroll: true });
}

/** @param {string} hash */
function withHash(hash) {
  return new URL(hash, location.href);
}

// Input

/** @param {MouseEvent} event */
function onClick(event) {
  const anchor = event.target instanceof Element && event.target.closest("a[href^='#']");
  if (!(anchor instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  event.stopPropagation();
  follow(anchor);
}

function onSearch() {
  const [address, q] = [parseAddress(location.hash), searchBox.value.trim()];
  const isList = TABS.some(({ view, rows }) => rows && view === address.view);
  const next = withHash(isList ? changedAddress(address, { q }) : addressOf(q ? "search" : "overview", { q }));
  if (q === (address.options.q ?? "")) return;
  // A search is one step of the history, however many keys it took.
  if (address.options.q) history.replaceState(null, "", next);
  else history.pushState(null, "", next);
  unfolded.clear();
  const isSmall = data.calls.code.length <= MAX_CODE_SEARCHED_AT_ONCE;
  draw(isSmall || !q);
  scrollTo(0, 0);
  if (!isSmall && q) pauseTimer = window.setTimeout(searchCodeToo, PAUSE_MILLISECONDS);
}

function searchCodeToo() {
  leaveBookmark();
  restore();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const rows = /** @type {HTMLElement[]} */ ([...byId("view").querySelectorAll(".title, .node")]);
  const isSearching = event.target === searchBox;
  const index = rows.findIndex((each) => each === event.target);
  if (event.key === "/" && !isSearching) {
    searchBox.focus();
    searchBox.select();
  } else if (event.key === "Enter" && isSearching && searchBox.value) rows[0]?.click();
  else if (event.key === "ArrowDown" && (isSearching || index >= 0)) rows[index + 1]?.focus();
  else if (event.key === "ArrowUp" && index >= 0) (rows[index - 1] ?? searchBox).focus();
  else return;
  event.preventDefault();
}
