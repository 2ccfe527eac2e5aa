// Draws the report from the data in the page. What came from the project only ever becomes text nodes.
"use strict";

/**
 * @typedef {[before: string, name: string, after: string]} Code
 * @typedef {{path: string, line: number}} Place
 * @typedef {Place & {rule: string, level: string, message: string, subject: string, notes: string[], code: Code,
 *   related: (Place & {message: string})[], fix: {title: string, safe: boolean} | null}} Finding
 * @typedef {{method: string, verdict: string, proof: string, closed: boolean, count: number, targets: string[],
 *   tests: string, evidence: string}} Answer
 * @typedef {Place & {answer: Answer, code: Code}} Call
 * @typedef {Place & {name: string, qualified: string, bases: number[], is_abstract: boolean, is_final: boolean,
 *   is_open: boolean, calls: number}} Class
 * @typedef {{project: string, version: string, notices: string[], verdicts: string[], proofs: string[],
 *   rules: Record<string, string>, findings: Finding[], answers: Answer[], classes: Class[],
 *   files: {path: string, calls: [line: number, answer: number, code: Code][]}[]}} ReportData
 * @typedef {{root: Class, members: Class[], calls: number}} Hierarchy
 * @typedef {Node | string} Child
 */

const PAGE_SIZE = 100;

// In pixels.
const GRAPH_WIDTH = 900;
const CHARACTER_WIDTH = 7.3;
const ROW_HEIGHT = 28;
const GAP = 32;

/** @type {Record<string, string>} */
const MEANINGS = {
  direct: "The language guarantees the target",
  monomorphic: "One body",
  polymorphic: "Few enough bodies to guard and inline",
  megamorphic: "Too many bodies to inline",
  open: "The targets cannot be listed",
  unknown: "The receiver was not resolved",
};

/** @type {ReportData} */
const data = JSON.parse(byId("data").textContent ?? "");

/** @type {Call[]} */
const calls = data.files.flatMap(({ path, calls }) =>
  calls.map(([line, answer, code]) => ({ path, line, code, answer: data.answers[answer] })),
);

/** @type {Map<Class, Class[]>} */
const subclasses = new Map(data.classes.map((each) => [each, []]));
for (const each of data.classes) {
  for (const base of each.bases) subclasses.get(data.classes[base])?.push(each);
}

/** Those with the most virtual calls first. */
const hierarchies = data.classes
  .filter((each) => each.bases.length === 0)
  .map(hierarchyOf)
  .filter(({ members }) => members.length > 1)
  .sort((one, other) => other.calls - one.calls || other.members.length - one.members.length);

const state = {
  tab: data.findings.length > 0 ? "Advice" : "Calls",
  /** @type {RegExp[]} */
  words: [],
  rule: "",
  verdict: "",
  proof: "",
  /** @type {Hierarchy | undefined} */
  hierarchy: undefined,
};

drawOverview();
draw();
byId("search").addEventListener("input", (event) => {
  const words = /** @type {HTMLInputElement} */ (event.target).value.split(/\s+/).filter(Boolean);
  update({ words: words.map((word) => new RegExp(word.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"), "i")) });
});

/** @param {Partial<typeof state>} change */
function update(change) {
  Object.assign(state, change);
  draw();
}

function draw() {
  const findings = search(data.findings, (each) => [each.rule, each.message, each.subject, each.path, ...each.code]);
  const found = search(calls, ({ path, code, answer }) => [path, answer.method, code.join(""), ...answer.targets]);
  const graphs = search(hierarchies, ({ members }) => members.map((each) => each.qualified));
  const tabs = [
    { name: "Advice", count: findings.length, panel: () => advicePanel(findings) },
    { name: "Calls", count: found.length, panel: () => callsPanel(found) },
    { name: "Hierarchies", count: graphs.length, panel: () => hierarchiesPanel(graphs) },
  ];
  const tabButtons = tabs.map(({ name, count }) => {
    const attributes = { role: "tab", "aria-selected": String(name === state.tab) };
    return button(attributes, () => update({ tab: name }), `${name} `, faint(number(count)));
  });
  byId("tabs").replaceChildren(...tabButtons);
  byId("panel").replaceChildren(...(tabs.find(({ name }) => name === state.tab)?.panel() ?? []));
  revealMatch();
}

/** Scrolls the graph, and not the page, to the first class that the search finds. */
function revealMatch() {
  const [view, match] = [document.querySelector(".drawing"), document.querySelector(".match")];
  if (view && match)
    view.scrollTop += match.getBoundingClientRect().top - view.getBoundingClientRect().top - view.clientHeight / 2;
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => string[]} textsOf
 * @returns {T[]} Those in whose texts each word of the search stands.
 */
function search(items, textsOf) {
  if (state.words.length === 0) return items;
  return items.filter((item) => {
    const texts = textsOf(item);
    return state.words.every((word) => texts.some((text) => word.test(text)));
  });
}

// The overview

function drawOverview() {
  document.title = `${data.project}: devirt report`;
  byId("project").textContent = data.project;
  byId("footer").textContent = `Made by devirt ${data.version}`;
  byId("notices").append(...data.notices.map((notice) => html("li", {}, ...prose(notice))));
  const single = callsWith(calls, "direct", "").length + callsWith(calls, "monomorphic", "").length;
  byId("headline").textContent =
    `${counted(calls.length, "virtual call")} in ${counted(data.files.length, "file")}; ` +
    `${share(single)} have one target.`;
  const headings = ["Verdict", "", ...data.proofs.map((proof) => `by ${proof}`), "Calls", "Share"];
  byId("matrix").append(html("tr", {}, ...headings.map((heading) => html("th", {}, heading))));
  for (const verdict of data.verdicts) {
    const all = callsWith(calls, verdict, "");
    const counts = [...data.proofs, ""].map((proof) => {
      const count = callsWith(all, verdict, proof).length;
      return count > 0 ? button({}, () => update({ tab: "Calls", verdict, proof }), number(count)) : faint("·");
    });
    const cells = [tag(verdict, verdict), faint(MEANINGS[verdict]), ...counts, share(all.length)];
    byId("matrix").append(html("tr", {}, ...cells.map((cell) => html("td", {}, cell))));
    if (all.length > 0)
      byId("bar").append(html("div", { title: verdict, style: `${tone(verdict)}; flex: ${all.length}` }));
  }
}

/**
 * @param {Call[]} all
 * @param {string} verdict Empty for any.
 * @param {string} proof Empty for any.
 */
function callsWith(all, verdict, proof) {
  return all.filter(({ answer }) => (!verdict || answer.verdict === verdict) && (!proof || proofOf(answer) === proof));
}

/** @param {Answer} answer */
function proofOf(answer) {
  return answer.verdict === "open" || answer.verdict === "unknown" ? "" : answer.proof;
}

// Advice and calls

/** @param {Finding[]} findings */
function advicePanel(findings) {
  const withRule = (/** @type {string} */ rule) => findings.filter((each) => !rule || each.rule === rule);
  return [chips("rule", Object.keys(data.rules), withRule), list(withRule(state.rule), findingRow)];
}

/** @param {Finding} finding */
function findingRow(finding) {
  const details = [
    ...finding.notes.map(prose),
    ...(finding.fix ? [prose(`${finding.fix.safe ? "Fix" : "Unsafe fix"}: ${finding.fix.title}`)] : []),
    ...finding.related.map((each) => [place(each), " ", ...prose(each.message)]),
  ];
  const items = html("ul", {}, ...details.map((detail) => html("li", {}, ...detail)));
  return row(
    finding.level,
    [html("div", { title: data.rules[finding.rule] }, tag(finding.level, finding.rule)), faint(finding.level)],
    [
      html("div", {}, ...prose(finding.message)),
      codeLine(finding.code),
      details.length > 0 ? html("details", {}, html("summary", {}, place(finding)), items) : place(finding),
    ],
  );
}

/** @param {Call[]} found */
function callsPanel(found) {
  return [
    chips("verdict", data.verdicts, (verdict) => callsWith(found, verdict, state.proof)),
    chips("proof", data.proofs, (proof) => callsWith(found, state.verdict, proof)),
    list(callsWith(found, state.verdict, state.proof), callRow),
  ];
}

/** @param {Call} call */
function callRow(call) {
  const { answer } = call;
  const proof = proofOf(answer);
  const rest = answer.count - answer.targets.length;
  const targets = [...answer.targets, ...(rest > 0 ? [`${number(rest)} more`] : []), ...(proof ? [] : ["?"])];
  const listed = (targets.join(" | ") || "none") + answer.tests;
  const bet = proof && !answer.closed ? " (outside code can add more)" : "";
  return row(
    answer.verdict,
    [html("div", {}, tag(answer.verdict, answer.verdict)), faint(proof && `by ${proof}`)],
    [
      codeLine(call.code),
      html("div", {}, html("code", {}, faint(answer.method), ` → ${listed}`), faint(bet), answer.evidence),
      place(call),
    ],
  );
}

/**
 * @param {"rule" | "verdict" | "proof"} filter
 * @param {string[]} values
 * @param {(value: string) => unknown[]} itemsWith
 */
function chips(filter, values, itemsWith) {
  const buttons = ["", ...values].flatMap((value) => {
    const count = itemsWith(value).length;
    const isChosen = state[filter] === value;
    const label = value ? `${value} ${number(count)}` : `any ${filter}`;
    const chip = button({ "aria-pressed": String(isChosen) }, () => update({ [filter]: value }), label);
    return count > 0 || isChosen || !value ? [chip] : [];
  });
  return html("div", { class: "chips" }, ...buttons);
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => Element} rowOf
 * @returns {Element} The first of them, and a button for more.
 */
function list(items, rowOf) {
  const box = html("div", { class: "list" });
  const extend = () => {
    const shown = box.childElementCount;
    box.append(...items.slice(shown, shown + PAGE_SIZE).map(rowOf));
    const left = items.length - box.childElementCount;
    const onClick = () => {
      box.lastChild?.remove();
      extend();
    };
    if (left > 0) box.append(button({ class: "more" }, onClick, `Show more of the other ${number(left)}`));
  };
  extend();
  if (items.length === 0) box.append(html("p", { class: "empty faint" }, "Nothing here."));
  return box;
}

// Hierarchies

/**
 * @param {Class} root
 * @returns {Hierarchy}
 */
function hierarchyOf(root) {
  const members = new Set([root]);
  for (const member of members) subclasses.get(member)?.forEach((subclass) => members.add(subclass));
  return { root, members: [...members], calls: [...members].reduce((sum, member) => sum + member.calls, 0) };
}

/** @param {Hierarchy[]} found */
function hierarchiesPanel(found) {
  const graph = html("div", { class: "graph" });
  const chosen = found.find((each) => each === state.hierarchy) ?? found[0];
  const roots = list(found, (hierarchy) => {
    const { root, members } = hierarchy;
    const attributes = { class: "root", title: root.qualified, "aria-current": String(hierarchy === chosen) };
    const choose = () => {
      state.hierarchy = hierarchy;
      for (const each of roots.children) each.setAttribute("aria-current", String(each === entry));
      graph.replaceChildren(...drawing(hierarchy));
      revealMatch();
    };
    const size = `${number(members.length)} classes, ${counted(hierarchy.calls, "call")}`;
    const entry = button(attributes, choose, html("code", {}, root.name), faint(size));
    return entry;
  });
  if (!chosen) return [roots];
  graph.append(...drawing(chosen));
  return [html("div", { class: "hierarchies" }, roots, graph)];
}

/** @typedef {{member: Class, parent?: Box, x: number, y: number, note: string, width: number}} Box */

/**
 * @param {Class} root
 * @param {"beside" | "below"} placement Where the first subclass of a class goes.
 */
function layOut(root, placement) {
  /** @type {Map<Class, Box>} */
  const boxes = new Map();
  /** @type {{member: Class, parent?: Box}[]} */
  const pending = [{ member: root }];
  let [last, right, y] = [root, 0, 0];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { member, parent } = next;
    if (boxes.has(member)) continue;
    const note = member.calls > 0 ? ` ${counted(member.calls, "call")}` : "";
    const width = (member.name.length + note.length) * CHARACTER_WIDTH + 16;
    const x = parent ? parent.x + GAP + (placement === "beside" ? parent.width : 0) : GAP / 2;
    y += placement === "beside" && parent?.member === last ? 0 : ROW_HEIGHT;
    const box = { member, parent, x, y, note, width };
    boxes.set(member, box);
    [last, right] = [member, Math.max(right, x + width)];
    for (const subclass of subclasses.get(member)?.toReversed() ?? []) pending.push({ member: subclass, parent: box });
  }
  return { boxes, width: right + 2 * GAP, height: y + ROW_HEIGHT };
}

/** @param {Hierarchy} hierarchy */
function drawing({ root }) {
  const wide = layOut(root, "beside");
  const { boxes, width, height } = wide.width <= GRAPH_WIDTH ? wide : layOut(root, "below");
  const [edges, nodes] = [svg("g", {}), svg("g", {})];
  for (const box of boxes.values()) {
    for (const base of box.member.bases.flatMap((index) => boxes.get(data.classes[index]) ?? [])) {
      const [start, end] = [base.x + base.width, box.x + box.width];
      const bend = Math.max(start, end) + 2 * GAP;
      const elbow = { d: `M${base.x} ${base.y}H${box.x - GAP / 2}V${box.y}H${box.x}` };
      const arc = { d: `M${start} ${base.y}C${bend} ${base.y} ${bend} ${box.y} ${end} ${box.y}`, class: "further" };
      edges.append(svg("path", base === box.parent ? elbow : arc));
    }
    nodes.append(classNode(box));
  }
  const picture = svg("svg", { width: `${width}`, height: `${height}`, role: "img" }, edges, nodes);
  const kinds = [tag("open", "abstract"), tag("info", "concrete"), tag("monomorphic", "final")];
  const legend = [
    ...kinds.flatMap((kind) => [kind, " \u2003"]),
    faint("Each with its calls that stay virtual. Dashes lead to a further base."),
  ];
  return [html("p", { class: "legend" }, ...legend), html("div", { class: "drawing" }, picture)];
}

/** @param {Box} box */
function classNode({ member, x, y, note, width }) {
  const color = member.is_abstract ? "open" : member.is_final ? "monomorphic" : "info";
  const isMatch = state.words.length > 0 && state.words.every((word) => word.test(member.qualified));
  const world = member.is_open ? "\nOutside code can name it" : "";
  return svg(
    "g",
    { transform: `translate(${x} ${y})`, style: tone(color), class: isMatch ? "match" : "" },
    svg("title", {}, `${member.qualified}\n${member.path}:${member.line}${world}`),
    svg("rect", { y: "-11", width: `${width}`, height: "22", rx: "5" }),
    svg("text", { x: "8", y: "4" }, member.name, svg("tspan", {}, note)),
  );
}

// Elements and words

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @type {(element: Element, attributes: Record<string, string>, children: Child[]) => Element} */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** @type {(name: string, attributes: Record<string, string>, ...children: Child[]) => Element} */
function html(name, attributes, ...children) {
  return filled(document.createElement(name), attributes, children);
}

/** @type {typeof html} */
function svg(name, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);
}

/** @type {(attributes: Record<string, string>, onClick: () => void, ...children: Child[]) => Element} */
function button(attributes, onClick, ...children) {
  const element = html("button", attributes, ...children);
  element.addEventListener("click", onClick);
  return element;
}

/** @type {(color: string, side: Child[], body: Child[]) => Element} */
function row(color, side, body) {
  return html("div", { class: "row", style: tone(color) }, html("div", {}, ...side), html("div", {}, ...body));
}

/** @type {(color: string, text: string) => Element} */
function tag(color, text) {
  return html("span", { class: "tag", style: tone(color) }, text);
}

/** @param {string} color A verdict or a level. */
function tone(color) {
  return `--tone: var(--${color})`;
}

/** @param {string} text */
function faint(text) {
  return html("span", { class: "faint" }, text);
}

/** @param {Place} where */
function place({ path, line }) {
  return html("span", { class: "place" }, `${path}:${line}`);
}

/** @param {Code} code */
function codeLine([before, name, after]) {
  return html("div", {}, html("code", {}, before, html("mark", {}, name), after));
}

/** @param {string} text With names between backticks. */
function prose(text) {
  return text.split("`").map((part, index) => (index % 2 === 1 ? html("code", {}, part) : part));
}

/** @param {number} value */
function number(value) {
  return value.toLocaleString("en");
}

/** @type {(count: number, noun: string) => string} */
function counted(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} count Of all the calls. */
function share(count) {
  return `${((100 * count) / Math.max(calls.length, 1)).toFixed(1)}%`;
}
