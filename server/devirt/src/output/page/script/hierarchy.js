// A class among its relatives, as a tree: a line of bases above it, and all its subclasses below.

import { classAddress } from "./address.js";
import { callsByClass, classes, hasTrait, relativesOf, subclasses } from "./data.js";
import { div, faint, html, joined } from "./elements.js";
import { badge, card, classLink, colorOfClass, list, paragraph, tag, tone } from "./parts.js";
import { counted } from "./words.js";

/** @typedef {{id: number, parent?: number, rails: string[]}} Branch `rails` are the lines to the left of a class. */

/** @param {number} id */
export function hierarchyCard(id) {
  const [above, below] = [relativesOf(id, classes.bases), relativesOf(id, subclasses)];
  const branches = branchesAround(id);
  const inSight = new Set(
    branches.flatMap((branch) => (above.includes(branch.id) || branch.id === id ? classes.bases[branch.id] : [])),
  );
  const further = above.filter((each) => !inSight.has(each));
  const sizes = [
    above.length > 0 && counted(above.length, "base"),
    below.length > 0 && counted(below.length, "subclass"),
  ];
  const colors = new Set(branches.map((branch) => colorOfClass(branch.id)));
  const tree = list("hierarchy", [...branches.keys()], (index) => branchRow(branches[index], id, above), 24);
  return card(
    "Hierarchy",
    sizes.filter(Boolean).join(", ") || "no relative that devirt has read",
    div("tree", tree),
    further.length > 0 && paragraph(faint("Further up: "), joined(further.map(classLink), ", ")),
    colors.size > 1 &&
      html(
        "p",
        { class: "legend" },
        Array.from(colors, (color) => tag(color)),
      ),
  );
}

/** @param {number} id Each class stands once, under the first of its bases that is reached. */
function branchesAround(id) {
  /** @type {Branch[]} */
  const branches = [];
  let last = /** @type {Branch | undefined} */ (undefined);
  for (const each of lineage(id)) {
    last = { id: each, parent: last?.id, rails: last ? [...last.rails.map(() => "none"), "last"] : [] };
    branches.push(last);
  }
  const [pending, seen] = [branches.splice(-1), new Set([id])];
  for (let branch = pending.pop(); branch; branch = pending.pop()) {
    branches.push(branch);
    const rails = branch.rails.map((rail) => (rail === "fork" || rail === "line" ? "line" : "none"));
    const children = subclasses[branch.id].filter((child) => !seen.has(child)).sort(byName);
    for (const [index, child] of children.reverse().entries()) {
      seen.add(child);
      pending.push({ id: child, parent: branch.id, rails: [...rails, index === 0 ? "last" : "fork"] });
    }
  }
  return branches;
}

/** @param {number} id From the top down to it, through the project's own bases where there is a choice. */
function lineage(id) {
  const line = [id];
  for (let bases = classes.bases[id]; bases.length > 0; bases = classes.bases[line[0]]) {
    line.unshift(bases.find((base) => !hasTrait(base, "library")) ?? bases[0]);
  }
  return line;
}

/** @type {(one: number, other: number) => number} */
function byName(one, other) {
  return Number(classes.name[one] > classes.name[other]) - Number(classes.name[one] < classes.name[other]);
}

/** @type {(branch: Branch, current: number, above: number[]) => HTMLElement} */
function branchRow({ id, parent, rails }, current, above) {
  const attributes = {
    class: "node",
    href: classAddress(id),
    title: classes.qualified[id],
    style: tone(colorOfClass(id)),
    "aria-current": String(id === current),
  };
  const otherBases = classes.bases[id].filter((base) => base !== parent);
  const siblings = above.includes(id) ? subclasses[id].length - 1 : 0;
  const remarks = [
    callsByClass[id] > 0 && counted(callsByClass[id], "call"),
    siblings > 0 && counted(siblings, "other subclass"),
    otherBases.length > 0 && ["also derives from ", joined(otherBases.map(classLink), ", ")],
    hasTrait(id, "unread base") && badge("unread base"),
  ];
  return html(
    "div",
    { class: "branch", role: "listitem", "aria-level": String(rails.length + 1) },
    rails.map((rail) => html("span", { class: `rail ${rail}` })),
    html("a", attributes, classes.name[id]),
    faint(joined(remarks, " · ")),
  );
}
