"""Shapes of code that real projects have, and on which a plain algorithm would take the square of their size."""

from collections.abc import Callable, Iterable

#: The texts by their paths.
Files = dict[str, str]

BASE = "struct B { virtual int f() { return 0; } };"
MAIN = "int main() {}"


def lines(*parts: str | Iterable[str]) -> str:
    return "\n".join(part if isinstance(part, str) else "\n".join(part) for part in parts) + "\n"


def numbered(template: str, size: int) -> list[str]:
    """`@` stands for each number, and `$` for the next."""
    return [template.replace("@", str(at)).replace("$", str(at + 1)) for at in range(size)]


def using_directives(size: int) -> Files:
    spaces = numbered("namespace n@ { struct K@ : B { int f() override; }; } using namespace n@;", size)
    return {"a.cpp": lines(BASE, spaces, numbered("int u@(K@* p) { return p->f(); }", size), MAIN)}


def chained_using_directives(size: int) -> Files:
    spaces = numbered("namespace n$ { using namespace n@; int u(B* p) { return p->f(); } }", size)
    return {"a.cpp": lines(f"namespace n0 {{ {BASE} }}", spaces, MAIN)}


def programs_with_the_same_names(size: int) -> Files:
    header = lines("#pragma once", BASE, "struct Impl : B { int f() override; int x@; };")
    source = lines(
        '#include "base.h"',
        "int Impl::f() { return @; }",
        "int u(Impl* p, B* b) { return p->f() + b->f(); }",
        "int main() { Impl i; return u(&i, &i); }",
    )
    paths = numbered("p@/base.h", size) + numbered("p@/main.cpp", size)
    return dict(zip(paths, numbered(header, size) + numbered(source, size), strict=True))


def cpp_visitor(size: int) -> Files:
    text = lines(
        numbered("struct N@;", size),
        ["struct V {", *numbered("virtual void visit(N@&) {}", size), "};"],
        ["struct W : V {", *numbered("void visit(N@&) override {}", size), "};"],
        "struct Node { virtual void accept(V&) = 0; };",
        numbered("struct N@ : Node { void accept(V& v) override {\n  v.visit(*this);\n} };", size),
        MAIN,
    )
    return {"a.cpp": text}


def free_overloads(size: int) -> Files:
    each = (
        "struct K@ : B { int f() override; }; Out& operator<<(Out&, const K@&); B* get(K@* k) { return k; }"
        " int u@(Out& o, K@* p) { o << *p; return get(p)->f(); }"
    )
    return {"a.cpp": lines(BASE, "struct Out {};", numbered(each, size), MAIN)}


def java_visitor(size: int) -> Files:
    text = lines(
        ["interface V {", *numbered("void visit(N@ n);", size), "}"],
        ["class W implements V {", *numbered("public void visit(N@ n) {}", size), "}"],
        "interface Node { void accept(V v); }",
        numbered("class N@ implements Node { public void accept(V v) {\n  v.visit(this);\n} }", size),
    )
    return {"A.java": text}


def static_imports(size: int) -> Files:
    each = "package p; public class K@ { public int f() { return 1; } public static K@ of(K@ k) { return k; } }"
    user = lines(
        numbered("import static p.K@.*; import p.K@;", size),
        ["class A {", *numbered("int u@(K@ k) { return of(k).f(); }", size), "}"],
    )
    return {"A.java": user} | dict(zip(numbered("p/K@.java", size), numbered(each, size), strict=True))


def chain_of_dead_methods(size: int) -> Files:
    """Each is dead only once the one before it has gone."""
    methods = [*numbered("  virtual void m@() { m$(); }", size), f"  virtual void m{size}() {{}}"]
    return {"a.cpp": lines("struct C {", "  virtual ~C() {}", methods, "};", "int main() { C c; }")}


#: Each with its usual size.
CHECKED: dict[Callable[[int], Files], int] = {
    using_directives: 50,
    chained_using_directives: 25,
    programs_with_the_same_names: 50,
    cpp_visitor: 100,
    free_overloads: 100,
    java_visitor: 200,
    static_imports: 200,
}
