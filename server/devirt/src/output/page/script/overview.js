// The first screen: what costs, what to change, what is in doubt, and what the report leaves out.

import { addressOf } from "./address.js";
import { answers, calls, callsByAnswer, data, isBet, isListed, proofOf, reasonOf, verdictOf } from "./data.js";
import { div, faint, html, joined, mono, prose } from "./elements.js";
import { banner, card, largestFirst, link, paragraph, tag, tally, term, tone } from "./parts.js";
import { row, shortFindingRow, shortHotRow } from "./rows.js";
import { MEANINGS } from "./terms.js";
import { capitalized, counted, number, percent } from "./words.js";

/** @import {Child} from "./elements.js" */
/** @import {View} from "./parts.js" */

const MAX_ROWS = 5;

/** @type {Record<string, string>} */
const WORLDS = {
  auto: "the build files say which classes outside code can use; where they do not tell, it can",
  open: "outside code can use every class that the language lets it name",
  closed: "no outside code extends or calls the project",
};

const census = takeCensus();

/** @returns {View} */
export function overview() {
  const single = callsWith("direct") + callsWith("monomorphic");
  const title = `${counted(calls.count, "virtual call")}${calls.count > 0 ? `, ${shareOf(single)} with one target` : ""}`;
  const content = [
    banner("accent", null, title, div("faint", assumptions()), verdictBar()),
    div("columns three", hotCard(), adviceCard(), doubtCard()),
    div("columns", verdictCard(), coverageCard()),
  ];
  return { title: "Overview", content };
}

function takeCensus() {
  /** @type {Map<string, number>[]} */
  const [kinds, byCode, byReason] = [new Map(), new Map(), new Map()];
  let [unlisted, bets] = [0, 0];
  callsByAnswer.forEach((count, answer) => {
    tally(kinds, `${verdictOf(answer)} `, count);
    if (isListed(answer)) tally(kinds, `${verdictOf(answer)} ${proofOf(answer)}`, count);
    else unlisted += count;
    if (isBet(answer)) bets += count;
    const reason = reasonOf(answer);
    if (!reason) return;
    tally(byCode, reason.code, count);
    tally(byReason, String(answers.reason[answer]), count);
  });
  const reasons = largestFirst(byReason).map(([reason]) => data.reasons[Number(reason)]);
  return { kinds, unlisted, bets, codes: largestFirst(byCode), reasons };
}

/** @type {(verdict: string, proof?: string) => number} */
function callsWith(verdict, proof = "") {
  return census.kinds.get(`${verdict} ${proof}`) ?? 0;
}

/** @param {number} count Of all the calls. */
function shareOf(count) {
  return percent(count / Math.max(calls.count, 1));
}

function assumptions() {
  const { scope, files, world, accepted } = data.coverage;
  const commit = data.repositories.find(({ folder }) => !folder)?.commit;
  const parts = [
    [counted(files, "file"), scope.length > 0 && [" in ", scopeText(), " only"]],
    commit && ["commit ", mono(commit.slice(0, 10))],
    [term("world"), `: ${world}`],
    accepted > 0 && [`${counted(accepted, "finding")} left to the `, term("baseline")],
  ];
  return joined(parts, " · ");
}

function scopeText() {
  const { scope } = data.coverage;
  const named = scope.slice(0, MAX_ROWS).map((path) => mono(path));
  return joined([...named, scope.length > MAX_ROWS && `${scope.length - MAX_ROWS} more`], ", ");
}

function verdictBar() {
  const verdicts = data.verdicts.filter((verdict) => callsWith(verdict) > 0);
  const stripes = verdicts.map((verdict) => html("span", { style: `${tone(verdict)}; flex: ${callsWith(verdict)}` }));
  const legend = verdicts.map((verdict) =>
    link(addressOf("calls", { verdict }), tag(verdict), " ", shareOf(callsWith(verdict))),
  );
  return [div("bar", stripes), div("legend", legend)];
}

/** @type {(count: number, draw: (index: number) => HTMLElement) => Child} */
function firstRows(count, draw) {
  const rows = Array.from({ length: Math.min(count, MAX_ROWS) }, (_, index) => draw(index));
  return count > 0 && html("div", { role: "list" }, rows);
}

/** @type {(href: string, count: number, noun: string) => Child} */
function linkToAll(href, count, noun) {
  return count > MAX_ROWS && html("a", { class: "more", href }, `All ${counted(count, noun)}`);
}

function hotCard() {
  const { is_measured: isMeasured, summary, calls: hot } = data.hot;
  return card(
    "Hot calls",
    isMeasured ? "share of the run" : "by estimate",
    paragraph(faint(prose(capitalized(summary)))),
    firstRows(hot.length, shortHotRow),
    (hot.length > 0 || !isMeasured) &&
      html("a", { class: "more", href: addressOf("hot") }, hot.length > 0 ? "What to do about them" : "How to measure"),
  );
}

function adviceCard() {
  const { findings } = data;
  const direct = new Set(findings.flatMap(({ gaining }) => gaining)).size;
  const lines = findings.reduce((sum, finding) => sum + finding.lines, 0);
  const gains = [
    direct > 0 && `make ${counted(direct, "call")} direct`,
    lines > 0 && `remove ${counted(lines, "line")}`,
  ];
  const summary = [counted(findings.length, "change"), gains.filter(Boolean).join(" and ")]
    .filter(Boolean)
    .join(" would ");
  return card(
    "Advice",
    "by level, then by gain",
    paragraph(faint(findings.length > 0 ? `${summary}.` : "No rule has anything to advise.")),
    firstRows(findings.length, shortFindingRow),
    linkToAll(addressOf("advice"), findings.length, "finding"),
  );
}

function doubtCard() {
  const { unlisted, bets, codes, reasons } = census;
  const codeRow = (/** @type {number} */ index) => {
    const [code, count] = codes[index];
    const example = reasons.find((reason) => reason.code === code)?.text ?? "";
    const title = [html("b", {}, counted(count, "call")), ` · ${code === "api" ? "API" : code.replaceAll("-", " ")}`];
    return row("open", addressOf("calls", { reason: code }), null, title, ["most often: ", prose(example)]);
  };
  return card(
    "In doubt",
    "by reason",
    paragraph(
      faint(
        `${shareOf(unlisted)} of the calls have no whole list of targets. Another ${shareOf(bets)} are `,
        term("bet", "bets"),
        ".",
      ),
    ),
    firstRows(codes.length, codeRow),
    linkToAll(addressOf("calls", { certainty: "in doubt" }), codes.length, "reason"),
  );
}

function verdictCard() {
  const headings = ["", ...data.proofs.map((proof) => term(proof)), "all"].map((each) =>
    html("th", { scope: "col" }, each),
  );
  const rows = data.verdicts.map((verdict) => {
    const cells = [...data.proofs, ""].map((proof) => {
      const count = callsWith(verdict, proof);
      return html("td", {}, count > 0 ? link(addressOf("calls", { verdict, proof }), number(count)) : faint("·"));
    });
    return html("tr", {}, html("th", { scope: "row" }, tag(verdict), div("faint", MEANINGS.get(verdict))), cells);
  });
  return card("Calls", "by verdict and proof", div("scroller", html("table", {}, html("tr", {}, headings), rows)));
}

function coverageCard() {
  const { scope, files, other_files: others, world, accepted, notices } = data.coverage;
  const rulesOff = data.rules
    .filter((rule) => !rule.ran)
    .map((rule) => link(addressOf("terms", {}, rule.name), rule.name));
  const hasLinks = data.repositories.some((repository) => repository.link);
  const items = [
    [`It covers ${counted(files, "source file")}`, scope.length > 0 && [" in ", scopeText()], "."],
    others > 0 && `It leaves out ${counted(others, "other file")}, which still counted for the analysis.`,
    ["The ", term("world"), ` is ${world}: ${WORLDS[world]}.`],
    accepted > 0 && [`It leaves out ${counted(accepted, "finding")} that the `, term("baseline"), " accepts."],
    rulesOff.length > 0 && ["Rules that did not run: ", joined(rulesOff, ", "), "."],
    hasLinks && "Links to the web lead to the commit, without any changes since.",
    ...notices.slice(0, MAX_ROWS).map(prose),
  ];
  const bulleted = (/** @type {Child[]} */ all) =>
    html(
      "ul",
      { class: "bullets" },
      all.map((item) => item && html("li", {}, item)),
    );
  const rest = notices.slice(MAX_ROWS).map(prose);
  return card(
    "What it assumes and leaves out",
    null,
    bulleted(items),
    rest.length > 0 && html("details", {}, html("summary", {}, counted(rest.length, "more notice")), bulleted(rest)),
  );
}
