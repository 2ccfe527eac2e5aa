// A class's view: its hierarchy, whether it can be final, its advice, and the calls on it and into it.

import {
  answers,
  calledName,
  calls,
  classes,
  data,
  methods,
  receiverOf,
  rowsWhere,
  targetLists,
  unpackNotes,
  unpackPlace,
} from "./data.js";
import { div, joined, mono, prose } from "./elements.js";
import { hierarchyCard } from "./hierarchy.js";
import { placeLink } from "./host.js";
import { banner, bullets, card, chips, codeLine, colorOfClass, largestFirst, list, tag, tally, term } from "./parts.js";
import { callRow, shortFindingRow } from "./rows.js";
import { number } from "./words.js";

/** @import {Address} from "./address.js" */
/** @import {Child} from "./elements.js" */
/** @import {View} from "./parts.js" */

const MAX_METHOD_CHIPS = 16;

/** @type {(id: number, address: Address) => View} */
export function classView(id, address) {
  const [name, color, code, notes] = [classes.name[id], colorOfClass(id), classes.code[id], classes.notes[id]];
  const traits = classes.traits[id].filter((trait) => trait !== color).map((trait) => term(trait));
  const kind = joined([[tag(color), " ", classes.kind[id]], ...traits], " · ");
  const facts = [
    classes.qualified[id] !== name && mono(classes.qualified[id]),
    placeLink(unpackPlace(classes.place[id])),
  ];
  const finality = notes === null ? [] : unpackNotes(notes, name, "");
  const advice = rowsWhere(data.findings.length, (finding) => data.findings[finding].owner === id);
  const content = [
    banner(color, kind, mono(name), code && div("excerpt", codeLine(code)), div("faint", joined(facts, " · "))),
    div(
      "columns",
      div(
        "stack",
        finality.map(({ heading, lines }) => card(prose(heading), null, lines.length > 0 && bullets(lines))),
        advice.length > 0 && card("Advice", number(advice.length), list("advice", advice, shortFindingRow, 5)),
      ),
      hierarchyCard(id),
    ),
    callsOfClass(id, address),
  ];
  return { title: name, content };
}

/** @type {(id: number, address: Address) => Child} */
function callsOfClass(id, address) {
  const hasOwnBody = targetLists.map((targets) => targets.some((target) => methods.owner[target] === id));
  const isOn = (/** @type {number} */ call) => receiverOf(calls.answer[call]) === id;
  const all = rowsWhere(calls.count, (call) => isOn(call) || hasOwnBody[answers.targets[calls.answer[call]]]);
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const call of all) tally(counts, calledName(call), 1);
  const { method } = address.options;
  const mostCalled = largestFirst(counts).filter(([name], rank) => rank < MAX_METHOD_CHIPS || name === method);
  const chosen = all.filter((call) => !method || calledName(call) === method);
  const [on, into] = [chosen.filter(isOn), chosen.filter((call) => !isOn(call))];
  return [
    chips(address, "method", new Map(mostCalled)),
    card("Calls on it", on.length > 0 ? number(on.length) : "none", on.length > 0 && list("on", on, callRow, 10)),
    into.length > 0 &&
      card("Other calls that can reach its methods", number(into.length), list("into", into, callRow, 10)),
  ];
}
