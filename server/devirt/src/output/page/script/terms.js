// What the report's words mean.

/** @type {Record<string, Record<string, string>>} */
export const TERMS = {
  Calls: {
    "virtual call": "A call whose body is chosen at run time, by the class of the object.",
    receiver: "The object that a method is called on.",
    target: "A body that a call can reach.",
    guard: "A test of the receiver's class, behind which a call is direct and can be inlined.",
    hot: "Among the costliest calls: by a profile's samples, or else by an estimate from loops and small targets.",
  },
  Verdicts: {
    direct: "The language guarantees the target.",
    monomorphic: "It has one target.",
    polymorphic: "It has few enough targets to guard and inline: up to 3 in C++, and 2 in Java.",
    megamorphic: "It has too many targets to inline.",
    open: "It may have a target that cannot be listed.",
    unknown: "Its receiver or its overload was not resolved.",
  },
  Proofs: {
    language: "The class or the method is final, or the object's exact class is known.",
    hierarchy: "Every subclass of the receiver's class was looked at.",
    instantiation: "As by the hierarchy, less the classes that nothing constructs.",
    flow: "The objects were followed from where they are made to the call.",
  },
  Doubt: {
    bet: "The project has no other target, but code outside it could add one.",
    world: "Which classes code outside the project can extend or call. No rule advises closing those.",
    baseline: "A file of the findings that the project has accepted. The report leaves them out.",
  },
  Classes: {
    abstract: "It has no objects of its own: it says so, or has or inherits a pure method.",
    final: "The language lets nothing derive from it.",
    root: "It has subclasses, and no base in the project.",
    leaf: "It has no subclass in the project.",
    API: "Code outside the project can name it.",
    library: "It belongs to a library, which may have subclasses of its own.",
    "unread base": "A base of it was not found, or is known only in part.",
    test: "It exists only in tests, so it does not count for the verdict of a call that ships.",
  },
  Fixes: {
    "safe fix": "It keeps the program's behaviour. devirt fix applies it.",
    "unsafe fix": "It needs a review. devirt fix applies it only with --unsafe-fixes.",
  },
};

/** @type {Map<string, string>} */
export const MEANINGS = new Map(Object.values(TERMS).flatMap((group) => Object.entries(group)));
