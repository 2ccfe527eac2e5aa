// The report's data, unpacked. A call, an answer, a method or a class is the number of its row.

import { byId } from "./elements.js";

/**
 * @typedef {[before: string, name: string, after: string]} Code
 * @typedef {{path: string, line: number}} Place
 * @typedef {[file: number, line: number] | null} PackedPlace
 * @typedef {[heading: string, lines: [depth: number, text: string, place: PackedPlace][]]} PackedNote
 * @typedef {{heading: string, lines: {depth: number, text: string, place?: Place}[]}} Note
 * @typedef {Place & {rule: string, level: string, message: string, subject: string, notes: string[], code: Code,
 *   calls: number, lines: number, methods: number, observed_calls: number | null, bytes: number | null,
 *   related: [message: string, place: Place][], fix: [title: string, isSafe: boolean] | null,
 *   owner: number | null, call: number | null, gaining: number[]}} Finding
 * @typedef {{call: number, share: number | null, targets: string, cause: string, remedy: string, notes: string[],
 *   sketch: string | null}} HotCall
 * @typedef {object} ReportData
 * @property {string} project
 * @property {string} version
 * @property {{folder: string, prefix: string, commit: string, link: string | null}[]} repositories
 * @property {{scope: string[], files: number, other_files: number, world: string, accepted: number,
 *   notices: string[]}} coverage
 * @property {string[]} verdicts
 * @property {string[]} proofs
 * @property {{name: string, summary: string, explanation: string, ran: boolean}[]} rules
 * @property {Finding[]} findings
 * @property {{is_measured: boolean, summary: string, recipes: string[], count: number, calls: HotCall[]}} hot
 * @property {string[]} paths
 * @property {{counts: number[], steps: number[], answers: number[], code: string, starts: number[],
 *   lengths: number[]}} calls
 * @property {{method: number[], receiver: (number | null)[], verdict: number[], proof: number[], closed: number[],
 *   count: number[], tests: number[], targets: number[], reason: (number | null)[], notes: number[],
 *   evidence: string[], in_test: number[]}} answers
 * @property {number[][]} targets
 * @property {{code: string, text: string, place: PackedPlace}[]} reasons
 * @property {{names: string[], name: number[], owner: (number | null)[], file: (number | null)[], line: number[],
 *   test: number[]}} methods
 * @property {{name: string[], qualified: string[], separator: string[], kind: string[], place: PackedPlace[],
 *   code: (Code | null)[], bases: number[][], traits: string[][], notes: (number | null)[]}} classes
 * @property {PackedNote[][]} notes
 */

/** @type {ReportData} */
export const data = await unpack(byId("data"));
export const { answers, methods, classes } = data;
export const calls = unpackCalls();
export const targetLists = unpackTargets();

/** How many calls have each answer. */
export const callsByAnswer = new Int32Array(answers.method.length);
for (const answer of calls.answer) callsByAnswer[answer]++;

/** How many calls that are not direct have a receiver of each class. */
export const callsByClass = new Int32Array(classes.name.length);
callsByAnswer.forEach((count, answer) => {
  const receiver = receiverOf(answer);
  if (receiver !== null && verdictOf(answer) !== "direct") callsByClass[receiver] += count;
});

/** @type {number[][]} The direct ones. */
export const subclasses = classes.name.map(() => []);
classes.bases.forEach((bases, id) => bases.forEach((base) => subclasses[base].push(id)));

export const hotCalls = new Map(data.hot.calls.map((hot) => [hot.call, hot]));

/** @param {HTMLElement} element It holds gzipped JSON in Base64. */
function unpack(element) {
  const binary = atob(element.textContent ?? "");
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** `Calls` in `data/calls.rs` says how they are packed. */
function unpackCalls() {
  const { counts, steps, answers: distances, code } = data.calls;
  const [file, line, answer, codeStart] = [0, 1, 2, 3].map(() => new Int32Array(steps.length));
  const firstOfFile = new Int32Array(counts.length + 1);
  let [call, nextNewAnswer, offset] = [0, 0, 0];
  for (let each = 0; each < counts.length; each++) {
    firstOfFile[each + 1] = call + counts[each];
    for (let lastLine = 0; call < firstOfFile[each + 1]; call++) {
      lastLine += steps[call];
      file[call] = each;
      line[call] = lastLine;
      answer[call] = nextNewAnswer - distances[call];
      if (distances[call] === 0) nextNewAnswer++;
      codeStart[call] = code[offset] === "\n" ? codeStart[call - 1] : offset;
      offset = code.indexOf("\n", offset) + 1;
    }
  }
  return { count: steps.length, file, line, answer, codeStart, firstOfFile };
}

function unpackTargets() {
  let last = 0;
  return data.targets.map((distances) => distances.map((distance) => (last += distance)));
}

/** @type {(count: number, isWanted: (row: number) => boolean) => number[]} */
export function rowsWhere(count, isWanted) {
  const rows = [];
  for (let row = 0; row < count; row++) if (isWanted(row)) rows.push(row);
  return rows;
}

/** @type {(place: PackedPlace) => Place | undefined} */
export function unpackPlace(place) {
  return place ? { path: data.paths[place[0]], line: place[1] } : undefined;
}

/** @type {(notes: number, className: string, methodName: string) => Note[]} */
export function unpackNotes(notes, className, methodName) {
  const filled = (/** @type {string} */ text) =>
    text.replaceAll("\u0001", () => "`" + className).replaceAll("\u0002", () => methodName + "`");
  return data.notes[notes].map(([heading, lines]) => ({
    heading: filled(heading),
    lines: lines.map(([depth, text, place]) => ({ depth, text: filled(text), place: unpackPlace(place) })),
  }));
}

// Calls

/** @type {(call: number) => Place} */
export function placeOfCall(call) {
  return { path: data.paths[calls.file[call]], line: calls.line[call] };
}

/** @param {number} call */
export function calledName(call) {
  return nameOfMethod(answers.method[calls.answer[call]]);
}

/** @type {(call: number) => Code} */
export function codeOfCall(call) {
  const { code, starts, lengths } = data.calls;
  const text = code.slice(calls.codeStart[call], code.indexOf("\n", calls.codeStart[call]));
  const [start, end] = [starts[call], starts[call] + lengths[call]];
  return [text.slice(0, start), text.slice(start, end), text.slice(end)];
}

/** @type {(file: number, line: number) => number[]} */
export function callsOnLine(file, line) {
  const [first, end] = [calls.firstOfFile[file], calls.firstOfFile[file + 1]];
  return rowsWhere(end - first, (index) => calls.line[first + index] === line).map((index) => first + index);
}

// Answers

/** @param {number} answer */
export function verdictOf(answer) {
  return data.verdicts[answers.verdict[answer]];
}

/** @param {number} answer */
export function isListed(answer) {
  const verdict = verdictOf(answer);
  return verdict !== "open" && verdict !== "unknown";
}

/** @param {number} answer Empty where nothing is proved. */
export function proofOf(answer) {
  return isListed(answer) ? data.proofs[answers.proof[answer]] : "";
}

/** @param {number} answer */
export function isBet(answer) {
  return !answers.closed[answer] && isListed(answer);
}

/** @param {number} answer */
export function reasonOf(answer) {
  const reason = answers.reason[answer];
  return reason === null ? undefined : data.reasons[reason];
}

/** @param {number} answer */
export function receiverOf(answer) {
  return answers.receiver[answer] ?? methods.owner[answers.method[answer]];
}

/** @param {number} answer */
export function targetsOf(answer) {
  return targetLists[answers.targets[answer]];
}

// Methods and classes

/** @param {number} method */
export function nameOfMethod(method) {
  return methods.names[methods.name[method]];
}

/** @param {number} method With its class's short name. */
export function titleOfMethod(method) {
  const owner = methods.owner[method];
  return (owner === null ? "" : classes.name[owner] + classes.separator[owner]) + nameOfMethod(method);
}

/** @param {number} method */
export function placeOfMethod(method) {
  const [owner, line] = [methods.owner[method], methods.line[method]];
  const file = methods.file[method] ?? (owner === null ? undefined : classes.place[owner]?.[0]);
  return file === undefined || line === 0 ? undefined : unpackPlace([file, line]);
}

/** @type {(id: number, trait: string) => boolean} */
export function hasTrait(id, trait) {
  return classes.traits[id].includes(trait);
}

/** @type {(id: number, next: number[][]) => number[]} All the classes above or below one, the nearest first. */
export function relativesOf(id, next) {
  const found = new Set([id]);
  for (const each of found) for (const other of next[each]) found.add(other);
  return [...found].slice(1);
}
