"""Writes a random program that prints the line of each virtual call with the line of the body that it reached."""

import random
from dataclasses import dataclass, field
from string import Template

from containers import Container
from dialects import CPP, Dialect
from instantiations import Generic, Use

METHODS = ("step", "turn", "mend")
GLOBALS = ("global0", "global1")
PROBES = 10


@dataclass
class Class:
    name: str
    base: "Class | None"
    bodies: set[str]
    is_abstract: bool

    def has_body(self, method: str) -> bool:
        return method in self.bodies or bool(self.base and self.base.has_body(method))


@dataclass
class Scope:
    """What a statement can use. C++ has a class only after its definition."""

    classes: list[Class]
    owner: Class | None = None
    locals: list[str] = field(default_factory=list)
    members: list[str] = field(default_factory=list)


class Generator:
    def __init__(self, dialect: Dialect, seed: int) -> None:
        self.dialect = dialect
        self.random = random.Random(seed)
        self.fresh = 0
        self.functions = [f"function{index}" for index in range(self.random.randint(2, 6))]
        # Few idioms to a program: with many, everything escapes and nothing is claimed.
        self.idioms = self.random.sample(dialect.idioms, 3)
        # Successive seeds probe each idiom in turn.
        self.probed_idioms = [dialect.idioms[(seed * PROBES + each) % len(dialect.idioms)] for each in range(PROBES)]
        fills = [(container, fill) for container in dialect.containers for fill in container.fills]
        self.probed_fills = [fills[(seed * PROBES + each) % len(fills)] for each in range(PROBES)]
        uses = [(generic, use) for generic in dialect.generics for use in generic.uses]
        self.probed_uses = [uses[(seed * PROBES + each) % len(uses)] for each in range(PROBES) if uses]
        self.classes = [Class("Node", None, set(self.random.sample(METHODS, self.random.randint(1, 3))), True)]
        for index in range(self.random.randint(3, 7)):
            self.classes.append(self.new_class(f"Kind{index}"))

    def new_class(self, name: str) -> Class:
        base = self.random.choice(self.classes)
        bodies = {method for method in METHODS if not base.has_body(method) or self.random.random() < 0.6}
        return Class(name, base, bodies, is_abstract=False)

    def program(self) -> str:
        dialect = self.dialect
        everything = Scope(self.classes)
        probes = [self.probe(idiom) for idiom in self.probed_idioms]
        probes += [self.container_probe(container, fill) for container, fill in self.probed_fills]
        probes += [self.template_probe(generic, use) for generic, use in self.probed_uses]
        text = Template(dialect.program).substitute(
            container_helpers=dialect.container_helpers,
            globals="\n".join(spell(dialect.global_variable, name=name) for name in GLOBALS),
            declarations="\n".join(spell(dialect.function_declaration, name=name) for name in self.functions),
            classes="\n".join(line for each in self.classes for line in self.class_lines(each)),
            probes="\n".join(text for text, _ in probes),
            probe_calls="\n".join(call for _, call in probes),
            functions="\n".join(
                line for name in self.functions for line in self.body(dialect.function, name, everything, ["a"])
            ),
            main="\n".join(self.block(Scope(self.classes), 28)),
        )
        return "".join(line.replace("LINE", str(number)) for number, line in enumerate(text.splitlines(True), 1))

    def probe(self, idiom: str) -> tuple[str, str]:
        """Classes and a function that use one idiom apart from all else, so that flow has something to claim."""
        dialect, null, arrow = self.dialect, self.dialect.null, self.dialect.arrow
        first, second, third, made, holder = (self.name("Probe") for _ in range(5))
        one, other = self.name("one"), self.name("other")
        lines = [line for name in (first, second, third, made) for line in self.probe_class(name, [])]
        declared = self.random.choice([dialect.field, dialect.global_variable, ""])
        declarations = [spell(declared, name=name) for name in (one, other)]
        reference = "" if declared else dialect.reference
        parts = {"v": one, "w": other, "C": made, "e": f"new {third}({null})", "n": self.name("")}
        body = [
            f"void probe() {{ {reference} {one} = new {first}({null}); {reference} {other} = new {second}({null});",
            f"new {made}(new {first}({null}));" if self.random.random() < 0.5 else "",
            spell(idiom, fn=self.functions[0], m=METHODS[0], **parts),
            *(f"if ({v} != {null}) {{ site = LINE; {v}{arrow}step({null}, {null}); }}" for v in (one, other)),
            "}",
        ]
        is_member = declared == dialect.field
        lines += [*([] if is_member else declarations), *self.probe_class(holder, declarations * is_member + body)]
        return "\n".join(lines), f"fuel = 300; (new {holder}({null})){arrow}probe();"

    def container_probe(self, container: Container, fill: str) -> tuple[str, str]:
        """The same for a container, which gets a second class in one way and is then read in another."""
        dialect, null, arrow = self.dialect, self.dialect.null, self.dialect.arrow
        first, second, holder = (self.name("Probe") for _ in range(3))
        name, number = self.name("all"), self.name("")
        lines = [line for each in (first, second) for line in self.probe_class(each, [])]
        declared = self.random.choice([dialect.container_field, dialect.container_global, ""])
        declaration = spell(declared or "$type $name;", type=container.type, name=name)
        call = f"{{ site = LINE; each{number}{arrow}step({null}, {null}); }}"
        body = [
            f"void probe() {{ {'' if declared else declaration}",
            spell(container.reset, c=name, e=f"new {first}({null})"),
            spell(fill, c=name, e=f"new {second}({null})", n=self.name("")),
            spell(self.random.choice(container.reads), c=name, n=number, call=call),
            "}",
        ]
        lines += [declaration] if declared == dialect.container_global else []
        lines += self.probe_class(holder, [declaration] * (declared == dialect.container_field) + body)
        return "\n".join(lines), f"fuel = 300; (new {holder}({null})){arrow}probe();"

    def template_probe(self, generic: Generic, use: Use) -> tuple[str, str]:
        """A template gets one class in the plainest way, and a second in another."""
        first, second, number = self.name("Probe"), self.name("Probe"), self.name("")
        lines = [line for each in (first, second) for line in self.probe_class(each, [])]
        lines += [
            spell(generic.definition, n=number, call="site = LINE; each->step(nullptr, nullptr);"),
            spell(use.helper, n=number),
            f"void probe{number}() {{",
            spell(generic.uses[0].statement, n=number, C=first, e=f"(new {first}(nullptr))"),
            spell(use.statement, n=number, C=second, e=f"(new {second}(nullptr))"),
            "}",
        ]
        return "\n".join(lines), f"fuel = 300; probe{number}();"

    def probe_class(self, name: str, members: list[str]) -> list[str]:
        """Each of its methods calls the object that it was constructed with."""
        dialect, own = self.dialect, f"own_{name}"
        head, initializer = self.head(Class(name, self.classes[0], set(METHODS), is_abstract=False))
        lines = [*head, spell(dialect.constructor, name=name, initializer=initializer) + " }", *members]
        for method in METHODS:
            call = f"if ({own} != {dialect.null}) {{ site = LINE; {own}{dialect.arrow}turn(a, b); }}"
            lines += [spell(dialect.method, name=method), call, "return a; }"]
        return [*lines, dialect.class_tail]

    def head(self, owner: Class) -> tuple[list[str], str]:
        """Its first lines, and how its constructor starts."""
        dialect, own = self.dialect, f"own_{owner.name}"
        base = spell(dialect.base_clause, base=owner.base.name) if owner.base else ""
        head = spell(dialect.class_head, name=owner.name, base=base, abstract="abstract" if owner.is_abstract else "")
        initializer = spell(dialect.initializer, base=owner.base.name, own=own) if owner.base else ""
        return [head, spell(dialect.field, name=own)], initializer

    def class_lines(self, owner: Class) -> list[str]:
        dialect, is_cpp = self.dialect, self.dialect is CPP
        known = self.classes[: self.classes.index(owner) + 1] if is_cpp else self.classes
        own = f"own_{owner.name}"
        scope = Scope(known, owner, members=[own, f"shared_{owner.name}", "shared_Node"])
        lines, initializer = self.head(owner)
        if is_cpp and not owner.base:
            lines.append("  virtual ~Node() = default;")
        lines += self.constructor(owner, scope, initializer)
        for method in METHODS:
            if method in owner.bodies:
                lines += self.body(dialect.method, method, scope, ["a", "b"])
            elif not owner.base:
                lines.append(spell(dialect.abstract_method, name=method))
        return [*lines, dialect.class_tail]

    def constructor(self, owner: Class, scope: Scope, initializer: str) -> list[str]:
        """It may reach a virtual call on the half-built object, but never a pure one."""
        dialect = self.dialect
        method = self.random.choice([each for each in METHODS if owner.has_body(each)])
        is_safe = all(map(owner.has_body, METHODS)) or dialect is not CPP
        call = f"set_up_{owner.name}(a);" if is_safe and self.random.random() < 0.3 else ""
        return [
            spell(dialect.constructor, name=owner.name, initializer=initializer) + f" {call} }}",
            spell(dialect.helper, name=f"set_up_{owner.name}"),
            f"site = LINE; return {method}(a, {self.random.choice(scope.members)}); }}",
        ]

    def body(self, head: str, name: str, outer: Scope, parameters: list[str]) -> list[str]:
        scope = Scope(outer.classes, outer.owner, parameters, outer.members)
        lines = self.block(scope, self.random.randint(1, 4))
        return [spell(head, name=name), *lines, f"return {self.expression(scope)}; }}"]

    def block(self, scope: Scope, length: int, depth: int = 0) -> list[str]:
        """Its variables stay in `scope`."""
        lines = [] if scope.locals else [self.declaration(scope)]
        return lines + [line for _ in range(length) for line in self.statement(scope, depth)]

    def nested(self, scope: Scope, depth: int) -> list[str]:
        inner = Scope(scope.classes, scope.owner, list(scope.locals), scope.members)
        return self.block(inner, self.random.randint(1, 3), depth + 1)

    def statement(self, scope: Scope, depth: int) -> list[str]:
        kinds = {"declare": 3, "assign": 2, "call": 5, "function": 2, "idiom": 2, "store": 0.3, "base": 0.5}
        kinds |= {"branch": 1, "loop": 1, "leave": 0.3} if depth < 2 else {}
        variable, null, arrow = self.variable(scope), self.dialect.null, self.dialect.arrow
        match self.random.choices(list(kinds), list(kinds.values()))[0]:
            case "declare":
                return [self.declaration(scope)]
            case "call":
                return [self.call(scope)]
            case "function":
                return [f"{variable} = {self.random.choice(self.functions)}({self.expression(scope)});"]
            case "idiom":
                return [self.idiom(scope)]
            case "store":
                return [f"if ({variable} != {null}) {variable}{arrow}shared_Node = {self.plain(scope)};"]
            case "base" if scope.owner and scope.owner.base:
                base = scope.owner.base
                method = self.random.choice([each for each in METHODS if base.has_body(each)])
                callee = spell(self.dialect.base_call, base=base.name, m=method)
                return [f"{variable} = {callee}({self.plain(scope)}, {self.plain(scope)});"]
            case "branch":
                return ["if (flip()) {", *self.nested(scope, depth), "} else {", *self.nested(scope, depth), "}"]
            case "loop":
                index = self.name("index")
                head = f"for (int {index} = 0; {index} < 3; ++{index}) {{"
                leave = f"if (flip()) {self.random.choice(['break', 'continue'])};"
                return [head, *self.nested(scope, depth), leave, f"{variable} = {self.expression(scope)};", "}"]
            case "leave" if scope.owner:
                return [f"if (flip()) return {self.expression(scope)};"]
            case _:
                return [f"{variable} = {self.expression(scope)};"]

    def declaration(self, scope: Scope) -> str:
        name = self.name("local")
        line = f"{self.dialect.reference} {name} = {self.expression(scope)};"
        scope.locals.append(name)
        return line

    def call(self, scope: Scope) -> str:
        receiver = "this" if scope.owner and self.random.random() < 0.15 else self.variable(scope)
        result = f"{self.variable(scope)} = " if self.random.random() < 0.3 else ""
        call = f"{receiver}{self.dialect.arrow}{self.random.choice(METHODS)}({self.plain(scope)}, {self.plain(scope)})"
        return f"if ({receiver} != {self.dialect.null}) {{ site = LINE; {result}{call}; }}"

    def idiom(self, scope: Scope) -> str:
        concrete = self.concrete(scope)
        self.fresh += 1
        parts = {"v": self.variable(scope), "w": self.variable(scope), "n": str(self.fresh), "C": concrete}
        parts |= {"fn": self.random.choice(self.functions), "m": self.random.choice(METHODS)}
        made = self.random.random() < 0.6
        parts["e"] = f"new {self.concrete(scope)}({self.dialect.null})" if made else self.variable(scope)
        return spell(self.random.choice(self.idioms), **parts) if concrete else ""

    def expression(self, scope: Scope) -> str:
        concrete, roll = self.concrete(scope), self.random.random()
        if concrete and roll < 0.55:
            return f"new {concrete}({self.plain(scope)})"
        if roll < 0.7:
            return f"flip() ? {self.variable(scope)} : {self.plain(scope)}"
        return self.plain(scope)

    def plain(self, scope: Scope) -> str:
        """An expression that runs no code."""
        roll = self.random.random()
        return "this" if scope.owner and roll < 0.1 else self.dialect.null if roll < 0.2 else self.variable(scope)

    def variable(self, scope: Scope) -> str:
        if scope.locals and self.random.random() < 0.8:
            return self.random.choice(scope.locals[-3:])
        return self.random.choice([*scope.members, *GLOBALS])

    def concrete(self, scope: Scope) -> str:
        names = [each.name for each in scope.classes if not each.is_abstract]
        return self.random.choice(names) if names else ""

    def name(self, stem: str) -> str:
        self.fresh += 1
        return f"{stem}{self.fresh}"


def spell(template: str, **parts: str) -> str:
    return Template(template).substitute(parts)
