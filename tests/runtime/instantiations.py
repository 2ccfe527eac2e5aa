"""The ways in which a random C++ program makes an instance of a template that holds a virtual call.

$call is that call, on a pointer named `each`. $e is a pointer to an object of the class $C, and $n a fresh number.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Use:
    statement: str
    # What it needs beside the template.
    helper: str = ""


@dataclass(frozen=True)
class Generic:
    definition: str
    # The first is the plainest.
    uses: tuple[Use, ...]


RELAY = "template <class T> void relay$n(T each) { visit$n(each); }"
ALL = "template <class... T> void all$n(T*... each) { (visit$n(each), ...); }"
OWNER = "template <class T> struct Owner$n { using Inner = Runner$n<T>; Inner inner; };"

CPP = (
    Generic(
        "template <class T> void visit$n(T* each) { $call }",
        (
            Use("visit$n($e);"),
            Use("visit$n<Node>($e);"),
            Use("relay$n($e);", RELAY),
            Use("std::invoke(relay$n<$C*>, $e);", RELAY),
            Use("all$n($e, $e);", ALL),
            Use("std::apply([](auto... x) { all$n(x...); }, std::make_tuple($e));", ALL),
            Use(
                "back$n(std::vector<$C*>{$e});",
                "template <class T> void back$n(const T& all) { visit$n(all.back()); }",
            ),
            Use("VISIT$n($e);", "#define VISIT$n(each) visit$n(each)"),
            Use("{ void (*f)($C*) = visit$n; f($e); }"),
            Use("{ std::function<void($C*)> f = &visit$n<$C>; f($e); }"),
            Use("[](auto* x) { visit$n(x); }($e);"),
            Use("{ $C* row[] = {$e}; std::for_each(row, row + 1, visit$n<$C>); }"),
            Use("{ std::vector<$C*> row{$e}; std::for_each(row.begin(), row.end(), [](auto x) { visit$n(x); }); }"),
            Use("{ auto x = $e; visit$n<std::remove_pointer_t<decltype(x)>>(x); }"),
            Use("{ auto [x, y] = std::make_pair($e, 0); visit$n(x); }"),
            Use("{ Taker$n x = $e; }", "struct Taker$n { template <class T> Taker$n(T* each) { visit$n(each); } };"),
            Use("Sink$n() << $e;", "struct Sink$n { template <class T> void operator<<(T* x) { visit$n(x); } };"),
        ),
    ),
    Generic(
        "template <class T> struct Runner$n { T* each; Runner$n(T* given) : each(given) {} void run() { $call } };",
        (
            Use("Runner$n<$C>($e).run();"),
            Use("{ Runner$n runner($e); runner.run(); }"),
            Use("Alias$n<$C>($e).run();", "template <class T> using Alias$n = Runner$n<T>;"),
            Use(
                "Heir$n<$C>($e).run();",
                "template <class T> struct Heir$n : Runner$n<T> { using Runner$n<T>::Runner$n; };",
            ),
            Use("Owner$n<$C>{$e}.inner.run();", OWNER),
            Use("Owner$n<$C>::Inner($e).run();", OWNER),
            Use(
                "start$n<Runner$n>($e);",
                "template <template <class> class R, class T> void start$n(T* each) { R<T>(each).run(); }",
            ),
            Use("usual$n($e);", "template <class T, class R = Runner$n<T>> void usual$n(T* each) { R(each).run(); }"),
            Use("made$n($e).run();", "template <class T> auto made$n(T* each) { return Runner$n<T>(each); }"),
            Use("std::make_unique<Runner$n<$C>>($e)->run();"),
            Use("std::conditional_t<sizeof(int) == 4, Runner$n<$C>, Runner$n<Node>>($e).run();"),
            Use("{ struct Local : Runner$n<$C> { Local() : Runner$n($e) {} }; Local().run(); }"),
        ),
    ),
    Generic(
        "struct Visitor$n { template <class T> void operator()(T* each) const { $call } };",
        (Use("Visitor$n()($e);"), Use("{ $C* row[] = {$e}; std::for_each(row, row + 1, Visitor$n()); }")),
    ),
    Generic(
        "static auto visitor$n = [](auto* each) { $call };",
        (Use("visitor$n($e);"), Use("std::invoke(visitor$n, $e);")),
    ),
)
