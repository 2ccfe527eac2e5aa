"""Gives a project's own classes, methods, variables and folders other names, the same in every file."""

import functools
import random
import re
import shutil
import zipfile
from pathlib import Path

Files = dict[str, str]

SERVER = Path(__file__).resolve().parents[2] / "server"
WORD = re.compile(r"[A-Za-z_]\w*", re.ASCII)
SOURCE = re.compile(r"\.(java|[ch](c|h|pp|xx)?)$")
PROSE = re.compile(r'//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*"')
TYPE = re.compile(r"\b(?:class|struct|interface|enum|record) (\w+)(?= *(?:[:{(<]|final|extends|implements|\n))")
ALIAS = re.compile(r"\busing (\w+) =|\btypedef [^;(){}]*\b(\w+);")
METHOD = re.compile(r"\bvirtual [^;(){}]*\b(\w+) *\(|(?<!new)(?<!return)(?<!throw) (\w+)\([^;(){}]*\) \{")
VARIABLE = re.compile(r"\b(?:[A-Z]\w*|int|auto|var)[>\]*&]* [*&]?([a-z]\w*)(?= = |[;,)])")
# Build tools, frameworks and coroutines give these a meaning, in the name of a folder, a file or a method.
CONVENTION = re.compile(
    r"(?i)test|mock|fake|bench|fuzz|spec$|example|sample|demo|generated|party|vendor|extern|^(get|set|is)[A-Z]|"
    r"^(await|return|yield)_|_suspend$|^unhandled_exception$|"
    r"^(src|sources?|main|java|resources|webapp|include|inc|lib|libs|api|public|private|internal|impl|details?|"
    r"build|buildSrc|target|out|bin|gen|docs?|deps|subprojects|tools?|apps?|contrib|cmake|gradle|debian|meta|inf|web)$"
)
KEYWORDS = {"const", "final", "override", "int", "char", "long", "double", "noexcept", "this", "serialVersionUID"}
# Endings that a guess from the spelling might fall for.
TYPE_ENDINGS = ["", "", "_t", "_type", "Ptr", "Proxy", "Impl", "Base", "Factory", "Plugin", "Exception"]
OTHER_ENDINGS = ["", "", "_", "Class", "Proxy", "_ptr", "Type"]


@functools.cache
def library_words() -> set[str]:
    """Every word of the standard libraries' interfaces, and of devirt's tables of other libraries."""
    tables = [path for path in SERVER.rglob("*") if path.suffix in (".h", ".toml", ".txt") and path.is_file()]
    headers = [path for path in Path("/usr/include/c++").rglob("*") if path.is_file()]
    words = {word for path in tables + headers for word in WORD.findall(PROSE.sub(quoted, path.read_text("latin-1")))}
    if javac := shutil.which("javac"):
        with zipfile.ZipFile(Path(javac).resolve().parents[1] / "lib/ct.sym") as classes:
            for name in classes.namelist():
                words.update(WORD.findall(classes.read(name).decode("latin-1")))
    return words


def quoted(prose: re.Match[str]) -> str:
    return prose[0] if prose[0].startswith('"') else ""


def declared(pattern: re.Pattern[str], code: str) -> set[str]:
    return {match[match.lastindex or 0] for match in pattern.finditer(code)}


def own_names(files: Files) -> tuple[set[str], set[str]]:
    """The types, then the others. A name stays if a library may have it too, or if another is derived from it."""
    everything = "\n".join([*files, *files.values()])
    code = PROSE.sub('""', "\n".join(text for path, text in files.items() if SOURCE.search(path)))
    words = set(WORD.findall(everything))
    types = declared(TYPE, code) | declared(ALIAS, code)
    folders = {folder for path in files for folder in path.split("/")[:-1] if WORD.fullmatch(folder)}
    folders -= {name for path in files for name in re.findall(r"(?:src/\w+/|resources/)(\w+)", path)}
    packages = set(re.findall(r"(?m)^package ([\w.]+);", code))
    imports = re.findall(r"\bimport (?:static )?([\w.]+)", code)
    foreign = [each for each in imports if not any(each.startswith(f"{package}.") for package in packages)]
    foreign += re.findall(r"#\s*include <(.*)>|$", code) + re.findall(r"\b(?:std|boost)::\w+", code)
    foreign += re.findall(r"\b[A-Z][A-Z_0-9]+\([^;{}]*\)|\w+ *## *\w+|@Override[^(]*\(|\bnative [^(]*", code)
    kept = set(WORD.findall(" ".join(foreign))) | {ending for path in files for ending in path.split(".")[1:]}
    kept |= {part for word in words if word.startswith("Java_") or "_Impl" in word for part in [word, *word.split("_")]}
    kept |= {word for word in words if CONVENTION.search(word) or f"get{word[0].upper()}{word[1:]}" in words}
    kept |= {word for word in words if f"is{word[0].upper()}{word[1:]}" in words}
    outside_code = set(WORD.findall("\n".join(text for path, text in files.items() if not SOURCE.search(path))))
    kept |= {each for each in types if each.lower() in outside_code}
    locals_only = declared(VARIABLE, code) - set(re.findall(r"(?:\.|->|::)(\w+)", code)) - outside_code
    locals_only -= set(re.findall(r"(\w+) *(?:[(<]|::)", code)) | set(re.findall(r'"(\w+)"', everything))
    others = (declared(METHOD, code) | folders) - library_words() | locals_only - KEYWORDS - folders
    return types - library_words() - kept, others - types - kept


def renamed(files: Files, seed: int) -> tuple[Files, dict[str, str]]:
    """With the new path of each file."""
    chance = random.Random(seed)
    types, others = own_names(files)
    # A name may be spelled in a way that would not be renamed with the rest.
    if any(re.search(r"\\u00[4-7]|\w\\\n\w", text) for path, text in files.items() if SOURCE.search(path)):
        types, others = set(), set()
    names = {}
    for index, name in enumerate(sorted(types | others)):
        stem = "".join(chance.choices("bcdfghjklmnpqrvwxz", k=4)) + f"q{index}"
        stem = stem.upper() if name.isupper() else stem.capitalize() if name[0].isupper() else stem
        names[name] = stem + ("" if name.isupper() else chance.choice(TYPE_ENDINGS if name in types else OTHER_ENDINGS))

    def rename(text: str) -> str:
        return re.sub(r"(?<![\w\\])[A-Za-z_]\w*", lambda word: names.get(word[0], word[0]), text, flags=re.ASCII)

    paths = {path: rename(path) for path in files}
    return {paths[path]: rename(text) for path, text in files.items()}, paths
