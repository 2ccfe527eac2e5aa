// A finding's view: what it gains, how to apply it, and the class and the calls that it is about.

import { data } from "./data.js";
import { div, faint, html, joined, mono, prose } from "./elements.js";
import { placeLink } from "./host.js";
import { banner, bullets, card, classLink, codeLine, list, paragraph, plainBullets, tag, term } from "./parts.js";
import { callRow, gainOf } from "./rows.js";
import { counted, number } from "./words.js";

/** @import {Finding} from "./data.js" */
/** @import {View} from "./parts.js" */

/** @type {(index: number) => View} */
export function findingView(index) {
  const finding = data.findings[index];
  const { rule, level, owner, call } = finding;
  const kind = joined([tag(level, rule), level, gainOf(finding)], " · ");
  const facts = joined([placeLink(finding), owner !== null && ["in ", classLink(owner)]], " · ");
  const explanation = data.rules.find(({ name }) => name === rule)?.explanation ?? "";
  const content = [
    banner(level, kind, prose(finding.message), div("excerpt", codeLine(finding.code)), div("faint", facts)),
    div(
      "columns",
      div("stack", fixCard(finding), relatedCard(finding)),
      card("About this rule", null, markdown(explanation)),
    ),
    call !== null && card("The call", null, list("call", [call], callRow)),
    gainingCard(finding),
  ];
  return { title: `${rule}: ${finding.subject}`, content };
}

/** @param {Finding} finding */
function fixCard({ fix, notes, rule, path }) {
  if (!fix) return card("What to do", "by hand", plainBullets(notes) || paragraph(faint("devirt has no fix for it.")));
  const [title, isSafe] = fix;
  const argument = /^\w[\w./+-]*$/.test(path) ? path : `'./${path.replaceAll("'", "'\\''")}'`;
  return card(
    "What to do",
    term(isSafe ? "safe fix" : "unsafe fix"),
    paragraph(prose(title), ". This applies all of the rule's fixes in the file:"),
    html("pre", { tabindex: "0" }, `devirt fix --select ${rule}${isSafe ? "" : " --unsafe-fixes"} ${argument}`),
    paragraph(faint("Add the options that this report was made with, such as its profile or its world.")),
    plainBullets(notes),
  );
}

/** @param {Finding} finding */
function relatedCard({ related, methods: deadCount }) {
  const lines = related.map(([text, place]) => ({ depth: 0, text, place }));
  const rest = deadCount - 1 - related.length;
  const remark = rest > 0 && paragraph(faint(`${counted(rest, "more method")} would go too.`));
  return lines.length > 0 && card("Other places", number(lines.length), bullets(lines), remark);
}

/** @param {Finding} finding */
function gainingCard({ calls: count, gaining }) {
  const outside = count > gaining.length && `, of which ${number(count - gaining.length)} outside this report`;
  return (
    gaining.length > 0 && card("Calls that become direct", [number(count), outside], list("calls", gaining, callRow))
  );
}

/** @param {string} text Paragraphs and fenced code. */
function markdown(text) {
  return text.split(/^```.*\n?/m).map((part, index) => {
    if (index % 2 === 1) return html("pre", { tabindex: "0" }, mono(part));
    return part
      .split("\n\n")
      .map((each) => each.trim() && paragraph(prose(each.replace(/\[([^\]]+)\]\([^)]+\)/g, "$1"))));
  });
}
