// A call's view: all its targets, why it has those, and what would make it direct.

import { addressOf } from "./address.js";
import {
  answers,
  calls,
  classes,
  codeOfCall,
  data,
  hotCalls,
  isBet,
  isListed,
  nameOfMethod,
  placeOfCall,
  placeOfMethod,
  proofOf,
  reasonOf,
  receiverOf,
  rowsWhere,
  targetsOf,
  titleOfMethod,
  unpackNotes,
  verdictOf,
} from "./data.js";
import { div, faint, html, joined, mono, prose } from "./elements.js";
import { placeLink, shortPlaceLink } from "./host.js";
import { banner, bullets, card, classLink, codeLine, link, list, paragraph, plainBullets, tag, term } from "./parts.js";
import { shortFindingRow, targetRow } from "./rows.js";
import { MEANINGS } from "./terms.js";
import { capitalized, number, percent } from "./words.js";

/** @import {HotCall} from "./data.js" */
/** @import {View} from "./parts.js" */

/** @type {(call: number) => View} */
export function callView(call) {
  const answer = calls.answer[call];
  const method = answers.method[answer];
  const verdict = verdictOf(answer);
  const proof = proofOf(answer);
  const receiver = receiverOf(answer);
  const kind = [tag(verdict), " call", proof && [", by ", term(proof)], isBet(answer) && [", as a ", term("bet")]];
  const facts = [
    placeLink(placeOfCall(call)),
    receiver !== null && [term("receiver"), " ", classLink(receiver)],
    placeOfMethod(method) && ["method at ", shortPlaceLink(placeOfMethod(method))],
  ];
  const notes = unpackNotes(
    answers.notes[answer],
    receiver === null ? "" : classes.name[receiver],
    nameOfMethod(method),
  );
  const hot = hotCalls.get(call);
  const content = [
    banner(
      verdict,
      kind,
      mono(titleOfMethod(method)),
      div("excerpt", codeLine(codeOfCall(call))),
      div("faint", joined(facts, " · ")),
    ),
    div(
      "columns",
      div(
        "stack",
        hot && costCard(hot),
        callAdviceCard(call),
        notes.map(({ heading, lines }) => card(heading, null, bullets(lines))),
        similarCalls(answer),
      ),
      targetsCard(answer),
    ),
  ];
  return { title: titleOfMethod(method), content };
}

/** @param {HotCall} hot */
function costCard(hot) {
  const rank = `No. ${data.hot.calls.indexOf(hot) + 1}`;
  return card(
    "A hot call",
    hot.share === null ? `${rank} by estimate` : `${rank}, with ${percent(hot.share)} of the run`,
    data.hot.is_measured && paragraph(mono(hot.targets)),
    hot.cause && paragraph(faint(prose(capitalized(hot.cause)))),
    paragraph(html("b", {}, "What to do: "), prose(hot.remedy)),
    plainBullets(hot.notes),
    hot.sketch && html("pre", { tabindex: "0" }, hot.sketch),
  );
}

/** @param {number} call */
function callAdviceCard(call) {
  const { findings } = data;
  const helpful = rowsWhere(
    findings.length,
    (each) => findings[each].call === call || findings[each].gaining.includes(call),
  );
  return helpful.length > 0 && card("Advice", "for this call", list("advice", helpful, shortFindingRow));
}

/** @param {number} answer */
function targetsCard(answer) {
  const [targets, count, tests] = [targetsOf(answer), answers.count[answer], answers.tests[answer]];
  const size = `${number(count)}${isListed(answer) ? "" : " known"}${tests > 0 ? `, and ${number(tests)} in tests` : ""}`;
  const hasInstances = count + tests > targets.length;
  return card(
    "Targets",
    size,
    paragraph(
      faint(MEANINGS.get(verdictOf(answer)), hasInstances && " A template's body stands once for all its instances."),
    ),
    targets.length > 0 && list("targets", targets, targetRow),
  );
}

/** @param {number} answer */
function similarCalls(answer) {
  const [reason, title] = [reasonOf(answer), titleOfMethod(answers.method[answer])];
  const links = [
    link(addressOf("calls", { q: title }), "Other calls of ", mono(title)),
    reason && link(addressOf("calls", { because: reason.text }), "All the calls with this reason"),
  ];
  return paragraph(joined(links, " · "));
}
