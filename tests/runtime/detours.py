"""Puts aliases, forwarding templates and helper methods in the way, and leaves every line where it was."""

import random
import re

from renaming import PROSE, SOURCE, Files

BASE = re.compile(r"(?m)^((?:class|struct) \w+(?: final)? : (?:public )?)(\w+(?:::\w+)*)(?= *[{,])")
CREATION = re.compile(r"(?:(?<== )|(?<=return )|(?<=\w\()|(?<=, ))new [\w.:]+(?:\([^(){};\n]*\))?(?=[;,)])")
CLASS_LITERAL = re.compile(r"(?:(?<=[a-z]\()|(?<=, ))[A-Z][\w.]*\.class(?=[,)])")
ALIASES = [
    ("typedef {base} {name};", "{name}"),
    ("struct {name} {{ typedef {base} Held; }};", "{name}::Held"),
    ("template <class T> struct {name} {{ typedef T Held; }}; typedef {name}<{base}> {name}Of;", "{name}Of::Held"),
    ("template <class T> using {name} = T;", "{name}<{base}>"),
]


def with_detours(files: Files, seed: int) -> Files:
    chance = random.Random(seed)
    return {path: detoured(path, text, f"Via{index}", chance) for index, (path, text) in enumerate(files.items())}


def detoured(path: str, text: str, helper: str, chance: random.Random) -> str:
    if not SOURCE.search(path) or path.endswith((".c", "-info.java")):
        return text
    is_java = path.endswith(".java")
    code = PROSE.sub(lambda prose: re.sub(r".", " ", prose[0]), text)
    code = re.sub(r"(?m)^[ \t]*[#@](?:.*\\\n)*.*", lambda line: re.sub(r".", " ", line[0]), code)
    values = [*CREATION.finditer(code), *(CLASS_LITERAL.finditer(code) if is_java else [])]
    edits = [(each.start(), each.start(), f"{helper}.same(" if is_java else f"{helper}(") for each in values]
    edits += [(each.end(), each.end(), ")") for each in values]
    for head in [] if is_java else BASE.finditer(code):
        if code[: head.start()].rstrip()[-1:] in ("", ";", "{", "}"):
            spelled = (each.format(base=head[2], name=f"{helper}At{head.start()}") for each in chance.choice(ALIASES))
            declaration, use = spelled
            edits.append((head.start(), head.end(), f"{declaration} {head[1]}{use}"))
    if values and is_java:
        edits.append((len(text), len(text), f"\nfinal class {helper} {{ static <T> T same(T it) {{ return it; }} }}\n"))
    elif values:
        start = len(code) - len(code.lstrip())
        edits.insert(0, (start, start, f"template <class T> T {helper}(T it) {{ return it; }} "))
    for start, end, new in reversed(sorted(edits, key=lambda edit: edit[0])):
        text = text[:start] + new + text[end:]
    return text
