// The views that are lists, which the search and their own filters narrow.

import { addressOf, changedAddress } from "./address.js";
import {
  answers,
  calls,
  callsByClass,
  classes,
  data,
  hasTrait,
  isBet,
  isListed,
  proofOf,
  reasonOf,
  subclasses,
  verdictOf,
} from "./data.js";
import { div, html, prose } from "./elements.js";
import { card, chips, hiddenTitle, largestFirst, link, list, paragraph, plainBullets, tally } from "./parts.js";
import { callRow, classRow, findingRow, hotRow, reasonRow } from "./rows.js";
import { TERMS } from "./terms.js";
import { capitalized, counted, number } from "./words.js";

/** @import {Address} from "./address.js" */
/** @import {Child} from "./elements.js" */
/** @import {View} from "./parts.js" */
/** @import {Matches} from "./search.js" */

/** @typedef {Matches & {hot: Int32Array}} Results */

/** @type {Record<string, {values: string[], of: (answer: number) => string}>} */
const CALL_FILTERS = {
  verdict: { values: data.verdicts, of: verdictOf },
  proof: { values: data.proofs, of: proofOf },
  certainty: {
    values: ["certain", "in doubt"],
    of: (answer) => (isListed(answer) && !isBet(answer) ? "certain" : "in doubt"),
  },
  code: { values: ["shipped", "tests"], of: (answer) => (answers.in_test[answer] ? "tests" : "shipped") },
  reason: { values: [], of: (answer) => reasonOf(answer)?.code ?? "" },
};

/** Answers that no filter tells apart are of one sort. There are few sorts, so a filter looks at each just once. */
const sorts = sortAnswers();

/** @type {Record<string, (id: number) => boolean>} */
const CLASS_KINDS = {
  root: (id) => subclasses[id].length > 0 && classes.bases[id].every((base) => hasTrait(base, "library")),
  leaf: (id) => subclasses[id].length === 0,
  abstract: (id) => hasTrait(id, "abstract"),
  final: (id) => hasTrait(id, "final"),
  API: (id) => hasTrait(id, "API"),
};
const classKinds = Object.entries(CLASS_KINDS).map(([kind, holds]) => ({
  kind,
  holds: Uint8Array.from(classes.name, (_, id) => Number(holds(id))),
}));
const isNamed = classes.kind.map((kind) => !["lambda", "anonymous class", "template instance"].includes(kind));

/** Those of the files that the report covers, the most called first. */
const ownClasses = Int32Array.from(classes.name.keys())
  .filter((id) => isNamed[id] && (classes.place[id]?.[0] ?? Infinity) < data.coverage.files)
  .sort((one, other) => callsByClass[other] - callsByClass[one] || subclasses[other].length - subclasses[one].length);

/** @type {(matches: Matches, query: string) => Results} What each list shows before its own filters. */
export function resultsOf(matches, query) {
  const isMatch = new Uint8Array(calls.count);
  for (let index = 0; index < matches.calls.length; index++) isMatch[matches.calls[index]] = 1;
  const hot = Int32Array.from(data.hot.calls.keys()).filter((rank) => isMatch[data.hot.calls[rank].call]);
  return { ...matches, hot, classes: query ? matches.classes.filter((id) => isNamed[id]) : ownClasses };
}

/** @type {(title: string, ...content: Child[]) => View} */
function listView(title, ...content) {
  return { title, content: [hiddenTitle(title), content] };
}

/** @type {(address: Address, results: Results) => View} */
export function searchView({ options: { q } }, results) {
  /** @type {(title: string, view: string, rows: Int32Array, draw: (row: number) => HTMLElement) => Child} */
  const group = (title, view, rows, draw) => {
    const shown = Array.from(rows.subarray(0, view === "calls" ? 10 : 4), draw);
    const rest =
      rows.length > shown.length &&
      html("a", { class: "more", href: addressOf(view, { q }) }, `All ${number(rows.length)}`);
    return rows.length > 0 && card(title, number(rows.length), html("div", { role: "list" }, shown), rest);
  };
  const groups = [
    group("Classes", "classes", results.classes, classRow),
    group("Advice", "advice", results.findings, findingRow),
    group("Calls", "calls", results.calls, callRow),
  ];
  if (results.areCallsBetter) groups.unshift(groups.pop());
  return listView("Search", groups.some(Boolean) ? groups : div("card", list("none", [], callRow)));
}

/** @type {(address: Address, results: Results) => View} */
export function hotView(_, results) {
  const { summary, recipes, count, calls: shown } = data.hot;
  const rest = count > shown.length && ` These are the first ${shown.length} of ${number(count)}.`;
  return listView(
    "Hot calls",
    paragraph(prose(capitalized(summary)), rest),
    shown.length > 0 && div("card", list("hot", results.hot, hotRow)),
    recipes.length > 0 && card("How to measure", null, plainBullets(recipes)),
  );
}

/** @type {(address: Address, results: Results) => View} */
export function adviceView(address, results) {
  const { rule } = address.options;
  const counts = new Map(data.rules.map(({ name }) => [name, 0]));
  for (const finding of results.findings) tally(counts, data.findings[finding].rule, 1);
  const rows = results.findings.filter((finding) => !rule || data.findings[finding].rule === rule);
  const summary = data.rules.find(({ name }) => name === rule)?.summary;
  return listView(
    "Advice",
    chips(address, "rule", counts),
    summary && paragraph(prose(summary)),
    div("card", list("advice", rows, findingRow)),
  );
}

function sortAnswers() {
  /** @type {Map<number, number>} */
  const numbers = new Map();
  /** @type {number[]} An answer of each sort. */
  const examples = [];
  const ofAnswer = Int32Array.from(answers.verdict, (verdict, answer) => {
    const flags = answers.closed[answer] * 2 + answers.in_test[answer];
    const key = (((answers.reason[answer] ?? -1) * 8 + verdict) * 8 + answers.proof[answer]) * 4 + flags;
    if (!numbers.has(key)) numbers.set(key, examples.push(answer) - 1);
    return numbers.get(key) ?? 0;
  });
  return { examples, ofCall: calls.answer.map((answer) => ofAnswer[answer]) };
}

/** @type {(address: Address, results: Results) => View} */
export function callsView(address, { calls: found }) {
  const { options } = address;
  const sizes = new Int32Array(sorts.examples.length);
  for (let index = 0; index < found.length; index++) sizes[sorts.ofCall[found[index]]]++;
  const filters = Object.entries(CALL_FILTERS).map(([name, { values, of }]) => ({
    name,
    of,
    counts: new Map(values.map((value) => [value, 0])),
  }));
  /** @type {Map<string, number>} */
  const reasons = new Map();
  let total = 0;
  const isWanted = sorts.examples.map((answer, sort) => {
    if (sizes[sort] === 0 || (options.because && reasonOf(answer)?.text !== options.because)) return false;
    const failed = filters.filter(({ name, of }) => options[name] && options[name] !== of(answer));
    if (failed.length > 1) return false;
    // A chip counts what a click on it would show.
    for (const filter of failed.length === 1 ? failed : filters) tally(filter.counts, filter.of(answer), sizes[sort]);
    if (failed.length === 1) return false;
    if (reasonOf(answer)) tally(reasons, String(answers.reason[answer]), sizes[sort]);
    total += sizes[sort];
    return true;
  });
  const rows = new Int32Array(total);
  for (let index = 0, next = 0; next < total; index++)
    if (isWanted[sorts.ofCall[found[index]]]) rows[next++] = found[index];
  const isAboutDoubt = options.reason || options.certainty === "in doubt" || options.verdict === "open";
  return listView(
    "Calls",
    div(
      "filters",
      filters.map(({ name, counts }) => (name !== "reason" || isAboutDoubt) && chips(address, name, counts)),
    ),
    options.because &&
      paragraph(
        "Only where ",
        prose(options.because),
        ". ",
        link(changedAddress(address, { because: "" }), "Show the others too"),
      ),
    isAboutDoubt && !options.because && reasons.size > 0 && reasonsCard(options, reasons),
    card(counted(total, "call"), options.q ? "the best match first" : "by place", list("calls", rows, callRow)),
  );
}

/** @type {(options: Record<string, string>, counts: Map<string, number>) => Child} */
function reasonsCard(options, counts) {
  const reasons = largestFirst(counts);
  const draw = (/** @type {number} */ index) => reasonRow(Number(reasons[index][0]), reasons[index][1], options);
  return card("Why", counted(reasons.length, "reason"), list("reasons", [...reasons.keys()], draw, 3));
}

/** @type {(address: Address, results: Results) => View} */
export function classesView(address, results) {
  const counts = new Map(
    classKinds.map(({ kind, holds }) => [kind, results.classes.reduce((sum, id) => sum + holds[id], 0)]),
  );
  const chosen = classKinds.find(({ kind }) => kind === address.options.kind);
  const rows = chosen ? results.classes.filter((id) => chosen.holds[id]) : results.classes;
  const order = address.options.q ? "the best match first" : "the most called first";
  return listView(
    "Classes",
    chips(address, "kind", counts),
    card(counted(rows.length, "class"), order, list("classes", rows, classRow)),
  );
}

/** @type {(address: Address) => View} */
export function termsView({ subject }) {
  const groups = { ...TERMS, Rules: Object.fromEntries(data.rules.map(({ name, summary }) => [name, summary])) };
  const cards = Object.entries(groups).map(([heading, meanings]) => {
    const entries = Object.entries(meanings).map(([name, meaning]) =>
      html(
        "div",
        name === subject ? { class: "chosen", tabindex: "-1" } : {},
        html("dt", {}, name),
        html("dd", {}, prose(meaning)),
      ),
    );
    return card(heading, null, html("dl", {}, entries));
  });
  return listView("Terms", div("masonry", cards));
}
