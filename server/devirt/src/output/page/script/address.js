// Addresses, such as `#calls?verdict=open` or `#class/geo::Circle`. They hold names and places rather than rows, so
// that most of them outlast a new report.

import { calledName, calls, callsOnLine, classes, data, rowsWhere } from "./data.js";

/** @typedef {{view: string, subject: string, options: Record<string, string>}} Address */

/** @type {(hash: string) => Address} */
export function parseAddress(hash) {
  const [, view, subject = "", query = ""] = /^#?([^/?]*)(?:\/([^?]*))?(?:\?(.*))?$/s.exec(hash) ?? [];
  // Unlike `decodeURIComponent`, this takes a link that was cut short.
  const decoded = new URLSearchParams(`=${subject}`).get("") ?? "";
  return { view: view || "overview", subject: decoded, options: Object.fromEntries(new URLSearchParams(query)) };
}

/** @type {(view: string, options?: Record<string, string | undefined>, subject?: string) => string} */
export function addressOf(view, options = {}, subject = "") {
  const encoded = (/** @type {string} */ text) =>
    encodeURIComponent(text.toWellFormed()).replaceAll("%2F", "/").replaceAll("%3A", ":");
  const pairs = Object.entries(options).flatMap(([key, value]) => (value ? `${key}=${encoded(value)}` : []));
  return `#${view}${subject && "/"}${encoded(subject)}${pairs.length > 0 ? "?" : ""}${pairs.join("&")}`;
}

/** @type {(address: Address, change: Record<string, string>) => string} */
export function changedAddress({ view, subject, options }, change) {
  return addressOf(view, { ...options, ...change }, subject);
}

/** @param {number} call */
export function callAddress(call) {
  const name = `${data.paths[calls.file[call]]}:${calls.line[call]}/${calledName(call)}`;
  return addressOf("call", {}, numbered(name, call, callsNamed(calls.file[call], calls.line[call], calledName(call))));
}

/** @param {number} id */
export function classAddress(id) {
  return addressOf("class", {}, numbered(classes.qualified[id], id, classesNamed(classes.qualified[id])));
}

/** @param {number} finding */
export function findingAddress(finding) {
  return addressOf("finding", {}, numbered(findingName(finding), finding, findingsNamed(findingName(finding))));
}

/** @param {string} subject */
export function findCall(subject) {
  return rowNamed(subject, (name) => {
    const [, path, line, method] = /^(.*):(\d+)\/(.*)$/s.exec(name) ?? [];
    return callsNamed(data.paths.indexOf(path), Number(line), method);
  });
}

/** @param {string} subject */
export function findClass(subject) {
  return rowNamed(subject, classesNamed);
}

/** @param {string} subject */
export function findFinding(subject) {
  return rowNamed(subject, findingsNamed);
}

/** @type {(name: string, row: number, namesakes: number[]) => string} The second of a name is `name~2`. */
function numbered(name, row, namesakes) {
  return row === namesakes[0] ? name : `${name}~${namesakes.indexOf(row) + 1}`;
}

/** @type {(subject: string, rowsNamed: (name: string) => number[]) => number | undefined} */
function rowNamed(subject, rowsNamed) {
  const [, name, ordinal = "1"] = /^(.*?)(?:~(\d+))?$/s.exec(subject) ?? [];
  return rowsNamed(name)[Number(ordinal) - 1];
}

/** @type {(file: number, line: number, name: string) => number[]} */
function callsNamed(file, line, name) {
  return callsOnLine(file, line).filter((call) => calledName(call) === name);
}

/** @param {number} finding */
function findingName(finding) {
  return `${data.findings[finding].rule}/${data.findings[finding].subject}`;
}

const classesNamed = indexBy(classes.name.length, (id) => classes.qualified[id]);
const findingsNamed = indexBy(data.findings.length, findingName);

/** @type {(count: number, nameOf: (row: number) => string) => (name: string) => number[]} */
function indexBy(count, nameOf) {
  const rows = Map.groupBy(
    rowsWhere(count, () => true),
    nameOf,
  );
  return (name) => rows.get(name) ?? [];
}
