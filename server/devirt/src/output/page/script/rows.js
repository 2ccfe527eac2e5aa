// A finding, a call, a method and a class, each as a row of a list that leads to its view.

import { addressOf, callAddress, classAddress, findingAddress } from "./address.js";
import {
  answers,
  calls,
  callsByClass,
  classes,
  codeOfCall,
  data,
  hotCalls,
  isBet,
  isListed,
  methods,
  placeOfCall,
  placeOfMethod,
  proofOf,
  subclasses,
  targetsOf,
  titleOfMethod,
  unpackPlace,
  verdictOf,
} from "./data.js";
import { div, faint, html, joined, mono, prose } from "./elements.js";
import { placeLink, shortPlaceLink } from "./host.js";
import { badge, codeLine, colorOfClass, tag, tone } from "./parts.js";
import { counted, number, percent } from "./words.js";

/** @import {Finding} from "./data.js" */
/** @import {Child} from "./elements.js" */

const MAX_NAMED_TARGETS = 4;

/** @type {(color: string, href: string, side: Child, title: Child, ...details: Child[]) => HTMLElement} */
export function row(color, href, side, title, ...details) {
  const lines = details.map((detail) => detail && div("detail", detail));
  const body = div("body", html("a", { class: "title", href }, title), lines);
  return html("div", { class: "row", role: "listitem", style: tone(color) }, side && div("side", side), body);
}

/** @param {number} index */
export function findingRow(index) {
  const finding = data.findings[index];
  const side = [tag(finding.level, finding.rule), faint(gainOf(finding))];
  return row(
    finding.level,
    findingAddress(index),
    side,
    prose(finding.message),
    codeLine(finding.code),
    placeLink(finding),
  );
}

/** @param {number} index */
export function shortFindingRow(index) {
  const finding = data.findings[index];
  const detail = joined([tag(finding.level, finding.rule), shortPlaceLink(finding)], " · ");
  return row(finding.level, findingAddress(index), null, prose(finding.message), detail);
}

/** @param {Finding} finding */
export function gainOf({ calls: direct, lines, observed_calls: runs, bytes }) {
  const gains = [
    runs && `run ${counted(runs, "time")}`,
    direct && `${counted(direct, "call")} direct`,
    lines && `${counted(lines, "line")} less`,
    bytes && `${counted(bytes, "byte")} less`,
  ];
  return gains.filter(Boolean).join(", ");
}

/** @param {number} call */
export function callRow(call) {
  const answer = calls.answer[call];
  const [verdict, proof] = [verdictOf(answer), proofOf(answer)];
  const side = [
    tag(verdict),
    faint(proof && `by ${proof} `, isBet(answer) && badge("bet"), hotCalls.has(call) && badge("hot")),
  ];
  const reach = [mono(titleOfMethod(answers.method[answer]), " → ", targetsText(answer)), answers.evidence[answer]];
  return row(verdict, callAddress(call), side, codeLine(codeOfCall(call)), reach, placeLink(placeOfCall(call)));
}

/** @param {number} answer */
function targetsText(answer) {
  const [count, tests] = [answers.count[answer], answers.tests[answer]];
  const shown = targetsOf(answer).slice(0, Math.min(count, MAX_NAMED_TARGETS));
  const names = shown
    .filter((target) => !(tests && methods.test[target]))
    .map((target) => classes.name[methods.owner[target] ?? -1]);
  if (count > names.length) names.push(`${number(count - names.length)} more`);
  if (!isListed(answer)) names.push("?");
  return (names.join(" | ") || "none") + (tests > 0 ? `, and ${number(tests)} in tests` : "");
}

/** @param {number} rank */
export function hotRow(rank) {
  const { call, share, targets, remedy } = data.hot.calls[rank];
  const answer = calls.answer[call];
  const side = [html("b", {}, share === null ? `No. ${rank + 1}` : percent(share)), tag(verdictOf(answer))];
  const reach = mono(titleOfMethod(answers.method[answer]), " → ", targets);
  const advice = html("span", { class: "remedy" }, prose(remedy));
  return row(
    verdictOf(answer),
    callAddress(call),
    side,
    codeLine(codeOfCall(call)),
    reach,
    advice,
    placeLink(placeOfCall(call)),
  );
}

/** @param {number} rank */
export function shortHotRow(rank) {
  const { call, share } = data.hot.calls[rank];
  const answer = calls.answer[call];
  const title = [share !== null && html("b", {}, percent(share), " "), mono(titleOfMethod(answers.method[answer]))];
  const detail = joined([tag(verdictOf(answer)), shortPlaceLink(placeOfCall(call))], " · ");
  return row(verdictOf(answer), callAddress(call), null, title, detail);
}

/** @param {number} method It leads to its class. */
export function targetRow(method) {
  const owner = methods.owner[method] ?? -1;
  const title = [mono(titleOfMethod(method)), " ", methods.test[method] > 0 && badge("test")];
  return row("concrete", classAddress(owner), null, title, placeLink(placeOfMethod(method)) ?? "in a library");
}

/** @param {number} id */
export function classRow(id) {
  const color = colorOfClass(id);
  const sizes = [
    subclasses[id].length > 0 && counted(subclasses[id].length, "direct subclass"),
    callsByClass[id] > 0 && counted(callsByClass[id], "virtual call"),
  ];
  const title = [
    mono(html("b", {}, classes.name[id])),
    " ",
    classes.qualified[id] !== classes.name[id] && faint(mono(classes.qualified[id])),
  ];
  const detail = joined([...sizes, placeLink(unpackPlace(classes.place[id]))], " · ");
  return row(color, classAddress(id), tag(color), title, detail);
}

/** @type {(reason: number, count: number, options: Record<string, string>) => HTMLElement} */
export function reasonRow(reason, count, options) {
  const { text, place } = data.reasons[reason];
  const detail = joined([counted(count, "call"), shortPlaceLink(unpackPlace(place))], " · ");
  return row("open", addressOf("calls", { ...options, because: text }), null, prose(text), detail);
}
