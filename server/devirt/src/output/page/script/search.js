// The search. Each word must match a row, and the better the matches, the earlier the row.
//
// A word is compared with each distinct name once. The scores then pass from classes and names to methods, to answers
// and to calls, so that a call costs a few additions.

import { answers, calls, classes, data, methods, targetLists } from "./data.js";

/** @typedef {{calls: Uint8Array, classes: Uint8Array, findings: Uint8Array}} Scores 0 for what does not match. */
/** @typedef {{calls: Int32Array, classes: Int32Array, findings: Int32Array, areCallsBetter: boolean}} Matches */

// A call that only reaches a name scores one less than a call that names it.
const SCORE = { code: 1, path: 2, inQualified: 4, inName: 6, prefix: 8, exactButForCase: 10, exact: 12 };
const MAX_WORDS = 16;

const folded = {
  qualified: classes.qualified.map(fold),
  classNames: classes.name.map(fold),
  methodNames: methods.names.map(fold),
  paths: data.paths.map((path) => path.toLowerCase()),
  findings: data.findings.map(({ rule, message, code }) => `${rule} ${message} ${code.join("")}`.toLowerCase()),
  subjects: data.findings.map(({ subject }) => fold(subject)),
};

const fileByPath = new Map(data.paths.map((path, file) => [path, file]));
const fileOfFinding = data.findings.map(({ path }) => fileByPath.get(path) ?? 0);
const fileOfClass = classes.place.map((place) => place?.[0] ?? data.paths.length);

/** @type {Map<string, Scores>} Of the words of the last search. */
let scoresByWord = new Map();

/** @type {(query: string, looksInCode: boolean) => Matches} */
export function search(query, looksInCode) {
  const earlier = scoresByWord;
  scoresByWord = new Map();
  for (const word of query.split(/\s+/).filter(Boolean).slice(0, MAX_WORDS)) {
    const key = `${looksInCode} ${word}`;
    scoresByWord.set(key, earlier.get(key) ?? scoreWord(word, looksInCode));
  }
  /** @type {(table: keyof Scores, count: number) => Int32Array} */
  const rank = (table, count) =>
    ranked(
      count,
      Array.from(scoresByWord.values(), (scores) => scores[table]),
    );
  const [bestCalls, bestClasses] = [rank("calls", calls.count), rank("classes", classes.name.length)];
  /** @type {(table: keyof Scores, row: number | undefined) => number} */
  const total = (table, row = -1) => [...scoresByWord.values()].reduce((sum, each) => sum + (each[table][row] ?? 0), 0);
  return {
    calls: bestCalls,
    classes: bestClasses,
    findings: rank("findings", data.findings.length),
    areCallsBetter: total("calls", bestCalls[0]) > total("classes", bestClasses[0]),
  };
}

/** @param {string} name `a::b`, `a.b` and `a#b` are the same. */
function fold(name) {
  return name.toLowerCase().replaceAll("::", ".").replaceAll("#", ".");
}

/** @type {(count: number, ofEachWord: Uint8Array[]) => Int32Array} A counting sort, which keeps the order of equals. */
function ranked(count, ofEachWord) {
  const [first, ...others] = ofEachWord;
  const sums = first?.slice() ?? new Uint8Array(count).fill(1);
  for (const scores of others) {
    for (let row = 0; row < count; row++) sums[row] = sums[row] && scores[row] && sums[row] + scores[row];
  }
  const next = new Int32Array(256);
  for (let row = 0; row < count; row++) next[sums[row]]++;
  let total = 0;
  for (let sum = next.length - 1; sum > 0; sum--) [next[sum], total] = [total, total + next[sum]];
  const rows = new Int32Array(total);
  for (let row = 0; row < count; row++) if (sums[row] > 0) rows[next[sums[row]]++] = row;
  return rows;
}

/** @type {(word: string, looksInCode: boolean) => Scores} */
function scoreWord(word, looksInCode) {
  const [, path, line] = /^(.+?):(\d+)(?::\d+)?:?$/.exec(word) ?? [];
  if (line) return scorePlace(scorePaths(path), Number(line));
  const name = word.replace(/(?<=\w)\(\)$/, "").replace(/^::(?=.)/, "");
  const [ofPaths, ofClasses] = [scorePaths(word), scoreClasses(name)];
  const ofCalls = scoreCalls(scoreAnswers(scoreMethods(name, ofClasses), ofClasses), ofPaths);
  if (looksInCode) scoreCode(word, ofCalls);
  for (let id = 0; id < ofClasses.length; id++) ofClasses[id] ||= ofPaths[fileOfClass[id]];
  return { calls: ofCalls, classes: ofClasses, findings: scoreFindings(word, name, ofPaths) };
}

/** @type {(ofPaths: Uint8Array, line: number) => Scores} */
function scorePlace(ofPaths, line) {
  const ofCalls = new Uint8Array(calls.count);
  for (let call = 0; call < calls.count; call++)
    if (calls.line[call] === line) ofCalls[call] = ofPaths[calls.file[call]];
  return {
    calls: ofCalls,
    classes: Uint8Array.from(classes.place, (place) => (place?.[1] === line ? ofPaths[place[0]] : 0)),
    findings: Uint8Array.from(data.findings, (each, finding) =>
      each.line === line ? ofPaths[fileOfFinding[finding]] : 0,
    ),
  };
}

/** @param {string} word A part of a path, or a path with more folders before it. */
function scorePaths(word) {
  const wanted = word.toLowerCase().replaceAll("\\", "/").replace(/^\.\//, "");
  const [asFile, asFolder] = [`/${wanted}`, wanted.endsWith("/") ? wanted : `${wanted}/`];
  // The last is for what has no file.
  const scores = new Uint8Array(folded.paths.length + 1);
  folded.paths.forEach((path, file) => {
    if (path.includes(wanted)) {
      scores[file] = SCORE.path + Number(path === wanted || path.endsWith(asFile) || path.startsWith(asFolder));
    } else if (wanted.length > path.length && wanted.endsWith(`/${path}`)) {
      scores[file] = SCORE.path;
    }
  });
  return scores;
}

/** @type {(name: string, foldedName: string, word: string, foldedWord: string) => number} */
function scoreName(name, foldedName, word, foldedWord) {
  const index = foldedName.indexOf(foldedWord);
  if (index !== 0) return index > 0 ? SCORE.inName : 0;
  if (foldedName.length > foldedWord.length) return SCORE.prefix;
  return name === word ? SCORE.exact : SCORE.exactButForCase;
}

/** @type {(qualified: string, ending: string) => boolean} */
function endsWithNames(qualified, ending) {
  return qualified.endsWith(ending) && (qualified.at(-ending.length - 1) ?? ".") === ".";
}

/** @param {string} word */
function scoreClasses(word) {
  const [wanted, scores] = [fold(word), new Uint8Array(classes.name.length)];
  const isQualified = wanted.includes(".");
  for (let id = 0; id < scores.length; id++) {
    if (!folded.qualified[id].includes(wanted)) continue;
    if (isQualified && endsWithNames(folded.qualified[id], wanted)) scores[id] = SCORE.exact;
    else scores[id] = scoreName(classes.name[id], folded.classNames[id], word, wanted) || SCORE.inQualified;
  }
  return scores;
}

/** @type {(word: string, ofClasses: Uint8Array) => Uint8Array} */
function scoreMethods(word, ofClasses) {
  const [, scope = "", member = word] = /^(.+)(?:::|[.#])(.*)$/.exec(word) ?? [];
  const [wantedScope, wanted] = [fold(scope), fold(member)];
  const ofNames = folded.methodNames.map((name, index) => scoreName(methods.names[index], name, member, wanted));
  const scores = new Uint8Array(methods.name.length);
  for (let method = 0; method < scores.length; method++) {
    const [owner, ofName] = [methods.owner[method], ofNames[methods.name[method]]];
    const isInScope =
      !scope || (ofName >= SCORE.prefix && owner !== null && endsWithNames(folded.qualified[owner], wantedScope));
    scores[method] = Math.max(isInScope ? ofName : 0, owner === null ? 0 : ofClasses[owner]);
  }
  return scores;
}

/** @type {(ofMethods: Uint8Array, ofClasses: Uint8Array) => Uint8Array} */
function scoreAnswers(ofMethods, ofClasses) {
  const ofLists = new Uint8Array(targetLists.length);
  for (let list = 0; list < ofLists.length; list++) {
    for (const target of targetLists[list]) ofLists[list] = Math.max(ofLists[list], ofMethods[target] - 1);
  }
  const scores = new Uint8Array(answers.method.length);
  for (let answer = 0; answer < scores.length; answer++) {
    const receiver = answers.receiver[answer];
    const ofReceiver = receiver === null ? 0 : ofClasses[receiver];
    scores[answer] = Math.max(ofMethods[answers.method[answer]], ofReceiver, ofLists[answers.targets[answer]]);
  }
  return scores;
}

/** @type {(ofAnswers: Uint8Array, ofPaths: Uint8Array) => Uint8Array} */
function scoreCalls(ofAnswers, ofPaths) {
  const { answer, file } = calls;
  const scores = new Uint8Array(calls.count);
  for (let call = 0; call < scores.length; call++) scores[call] = ofAnswers[answer[call]] || ofPaths[file[call]];
  return scores;
}

/** @type {(word: string, ofCalls: Uint8Array) => void} A match counts for all the calls that share its line of code. */
function scoreCode(word, ofCalls) {
  const { code } = data.calls;
  const { codeStart } = calls;
  const pattern = new RegExp(word.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"), "gi");
  for (let next = 0; next < calls.count && pattern.test(code); pattern.lastIndex = codeStart[next]) {
    while (next < calls.count && codeStart[next] < pattern.lastIndex) next++;
    for (let call = next - 1; codeStart[call] === codeStart[next - 1]; call--) ofCalls[call] ||= SCORE.code;
  }
}

/** @type {(word: string, name: string, ofPaths: Uint8Array) => Uint8Array} */
function scoreFindings(word, name, ofPaths) {
  const [wanted, text] = [fold(name), word.toLowerCase()];
  const scores = folded.subjects.map((subject, finding) => {
    if (!subject.includes(wanted))
      return ofPaths[fileOfFinding[finding]] || Number(folded.findings[finding].includes(text));
    if (endsWithNames(subject, wanted)) return SCORE.exact;
    return `.${subject}`.includes(`.${wanted}.`) ? SCORE.prefix : SCORE.inName;
  });
  return new Uint8Array(scores);
}
