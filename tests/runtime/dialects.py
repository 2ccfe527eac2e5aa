"""How a random program is spelled in each language.

In a template $v and $w are variables that can be assigned, $e is a plain expression, $C a concrete class, $fn a
function, $m a virtual method and $n a fresh number. LINE becomes the line's own number.
"""

from dataclasses import dataclass

import containers
import instantiations
from containers import Container
from instantiations import Generic


@dataclass(frozen=True)
class Dialect:
    file_name: str
    reference: str
    null: str
    arrow: str
    program: str
    class_head: str
    class_tail: str
    base_clause: str
    constructor: str
    initializer: str
    field: str
    global_variable: str
    method: str
    abstract_method: str
    helper: str
    function: str
    function_declaration: str
    base_call: str
    # The ways in which an object can get into a variable behind a careless analysis's back.
    idioms: tuple[str, ...]
    containers: tuple[Container, ...]
    container_helpers: str
    # A container as a field and as a global.
    container_field: str
    container_global: str
    generics: tuple[Generic, ...] = ()


CPP = Dialect(
    file_name="main.cpp",
    reference="Node*",
    null="nullptr",
    arrow="->",
    program="""#include <algorithm>
#include <cstdio>
#include <cstring>
#include <functional>
#include <iterator>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <tuple>
#include <utility>
#include <vector>
static int site, fuel;
static unsigned state = 1;
static bool flip() { state = state * 1103515245 + 12345; return state >> 16 & 1; }
static bool enter() { return --fuel > 0; }
static bool hit(int body) { if (site) std::printf("%d %d\\n", site, body); site = 0; return enter(); }
// No body runs meanwhile, so the initializer of a static cannot come back to it.
struct Starved { int saved = std::exchange(fuel, 0); ~Starved() { fuel = saved; } };
class Node;
struct Pair { Node* first; Node* second; };
class Box { Node* held; public: Box(Node* node) : held(node) {} Node* get() { return held; } Node*& slot() { return held; } };
static void assign(Node*& slot, Node* node) { slot = node; }
static void assign_through(Node** slot, Node* node) { *slot = node; }
static Node* unbox(Box box) { return box.get(); }
template <class T> T identity(T value) { return value; }
template <class T> void overwrite(T&& slot, Node* node) { slot = node; }
template <class T> struct Cell { T value; T get() const { return value; } void set(T next) { value = next; } };
template <class T> Node* create(Node* node) { return new T(node); }
#define SET(slot, node) slot = node
#define MAKE(type, node) new type(node)
$globals
$declarations
$classes
$container_helpers
$functions
$probes
int main() {
  for (int round = 0; round < 60; ++round) {
    fuel = 300;
$main
$probe_calls
  }
}
""",
    class_head="class $name $base {\n public:\n  Node* shared_$name = nullptr;",
    class_tail="};",
    base_clause=": public $base",
    initializer=": $base(a), $own(a)",
    constructor="  explicit $name(Node* a) $initializer { if (!enter()) return;",
    field=" private: Node* $name = nullptr; public:",
    global_variable="static Node* $name;",
    method="  virtual Node* $name(Node* a, Node* b) { if (!hit(LINE)) return nullptr;",
    abstract_method="  virtual Node* $name(Node* a, Node* b) = 0;",
    helper="  Node* $name(Node* a) { if (!enter()) return nullptr;",
    function="static Node* $name(Node* a) { if (!enter()) return nullptr;",
    function_declaration="static Node* $name(Node* a);",
    base_call="$base::$m",
    generics=instantiations.CPP,
    containers=containers.CPP,
    container_helpers=containers.CPP_HELPERS,
    container_field=" private: $type $name; public:",
    container_global="static $type $name;",
    idioms=(
        "{ Node** p$n = &$v; *p$n = $e; }",
        "{ Node*& r$n = $v; r$n = $e; }",
        "{ auto& r$n = flip() ? $v : $w; r$n = $e; }",
        "(flip() ? $v : $w) = $e;",
        "$v = $w = $e;",
        "$v = (flip(), $e);",
        "assign($v, $e);",
        "assign_through(&$v, $e);",
        "overwrite($v, $e);",
        "SET($v, $e);",
        "$v = MAKE($C, $e);",
        "std::swap($v, $w);",
        "$v = std::exchange($w, $e);",
        "std::tie($v, $w) = std::make_pair($w, $v);",
        "std::memcpy(&$v, &$w, sizeof(Node*));",
        "[&] { $v = $e; }();",
        "$v = [&](Node* x$n) { return x$n; }($e);",
        "{ auto f$n = [&r$n = $v](Node* x$n) { r$n = x$n; }; f$n($e); }",
        "$v = identity<Node*>($e);",
        "$v = create<$C>($e);",
        "{ Cell<Node*> cell$n{$w}; cell$n.set($e); $v = cell$n.get(); }",
        "{ auto f$n = [](auto& slot$n, auto x$n) { slot$n = x$n; }; f$n($v, $e); }",
        "{ using Made$n = $C; $v = new Made$n($e); }",
        "$v = std::make_unique<$C>($e).release();",
        "{ std::unique_ptr<Node> p$n; p$n.reset(new $C($e)); $v = p$n.release(); }",
        "{ std::unique_ptr<Node> p$n(new $C($e)), q$n; q$n.swap(p$n); $v = q$n.release(); }",
        "{ Starved starved$n; static std::shared_ptr<Node> p$n = std::make_shared<$C>($e); $v = p$n.get(); }",
        "{ Starved starved$n; static $C object$n($e); $v = &object$n; }",
        "{ Starved starved$n; static $C objects$n[] = {$C($e)}; $v = objects$n; }",
        "{ auto* all$n = new std::vector<$C>; all$n->emplace_back($e); $v = &all$n->back(); }",
        "{ auto* one$n = new std::optional<$C>; one$n->emplace($e); $v = &**one$n; }",
        "{ std::vector<Node*> all$n{$v}; all$n.push_back($e); $v = all$n.back(); }",
        "{ Node* all$n[] = {$e, $w}; $v = all$n[flip()]; }",
        "for (Node* each$n : std::vector<Node*>{$e, $w}) if (flip()) $v = each$n;",
        "for (Node** each$n : {&$v, &$w}) *each$n = $e;",
        "{ Pair p$n{$e, $w}; $v = p$n.first; }",
        "{ Pair p$n{}; p$n.first = $w; auto& [x$n, y$n] = p$n; x$n = $e; $v = p$n.first; }",
        "{ Pair p$n{}; p$n.second = $w; p$n.*(&Pair::second) = $e; $v = p$n.second; }",
        "$v = Box($e).get();",
        "$v = unbox($e);",
        "$v = unbox({$e});",
        "{ Box box$n($w); box$n.slot() = $e; $v = box$n.get(); }",
        "{ auto f$n = $fn; $v = f$n($e); }",
        "{ std::function<Node*(Node*)> f$n = &$fn; $v = f$n($e); }",
        "if ($w) $v = ($w->*(&Node::$m))($e, $v);",
        "try { throw static_cast<Node*>($e); } catch (Node* caught$n) { $v = caught$n; }",
        "if (auto* down$n = dynamic_cast<$C*>($w)) $v = down$n;",
        "$v = static_cast<Node*>(static_cast<void*>($w));",
    ),
)

JAVA = Dialect(
    file_name="Main.java",
    reference="Node",
    null="null",
    arrow=".",
    program="""import java.util.*;
import java.util.function.*;
public class Main {
static int site, fuel, state = 1;
static Set<String> seen = new TreeSet<>();
static boolean flip() { state = state * 1103515245 + 12345; return (state >> 16 & 1) == 1; }
static boolean enter() { return --fuel > 0; }
static boolean hit(int body) { if (site != 0) seen.add(site + " " + body); site = 0; return enter(); }
record Pair(Node first, Node second) {}
interface Maker { Node make(Node node); }
static class Box<T> { private T held; Box(T value) { held = value; } T get() { return held; } void set(T value) { held = value; } }
static class Fixed extends Box<Node> { Fixed(Node node) { super(node); } }
static class Thrown extends RuntimeException { final Node node; Thrown(Node node) { this.node = node; } }
static <T> T identity(T value) { return value; }
static Node last(Node... nodes) { return nodes[nodes.length - 1]; }
static Node create(Class<? extends Node> type, Node node) {
  try { return type.getDeclaredConstructor(Node.class).newInstance(node); } catch (Exception e) { throw new Error(e); }
}
$globals
$declarations
$classes
$container_helpers
$functions
$probes
public static void main(String[] arguments) {
  for (int round = 0; round < 60; ++round) {
    fuel = 300;
$main
$probe_calls
  }
  seen.forEach(System.out::println);
}
}
""",
    class_head="static $abstract class $name $base {\n  Node shared_$name;",
    class_tail="}",
    base_clause="extends $base",
    initializer="super(a); $own = a;",
    constructor="  $name(Node a) { $initializer if (!enter()) return;",
    field="  private Node $name;",
    global_variable="static Node $name;",
    method="  Node $name(Node a, Node b) { if (!hit(LINE)) return null;",
    abstract_method="  abstract Node $name(Node a, Node b);",
    helper="  private Node $name(Node a) { if (!enter()) return null;",
    function="static Node $name(Node a) { if (!enter()) return null;",
    function_declaration="",
    base_call="super.$m",
    containers=containers.JAVA,
    container_helpers=containers.JAVA_HELPERS,
    container_field="  private $type $name;",
    container_global="static $type $name;",
    idioms=(
        "$v = $w = $e;",
        "($v) = $e;",
        "$v = identity($e);",
        "$v = last($w, $e);",
        "$v = create($C.class, $e);",
        "{ Function<Node, Node> f$n = $C::new; $v = f$n.apply($e); }",
        "{ Maker f$n = $C::new; $v = f$n.make($e); }",
        "{ Maker f$n = Main::$fn; $v = f$n.make($e); }",
        "{ Maker f$n = x$n -> { return $fn(x$n); }; $v = f$n.make($e); }",
        "{ Node c$n = $e; Supplier<Node> f$n = () -> c$n; $v = f$n.get(); }",
        "{ Node c$n = $e; Runnable f$n = () -> global0 = c$n; f$n.run(); }",
        "{ Node c$n = $e; new Object() { void go() { global1 = c$n; } }.go(); }",
        "{ Maker f$n = new Maker() { public Node make(Node x$n) { return x$n; } }; $v = f$n.make($e); }",
        "if ($w != null) { BiFunction<Node, Node, Node> f$n = $w::$m; $v = f$n.apply($e, $v); }",
        "$v = new $C($e) {};",
        "$v = new $C($e) { Node $m(Node x$n, Node y$n) { hit(LINE); return y$n; } };",
        "{ List<Node> all$n = new ArrayList<>(); all$n.add($e); $v = all$n.get(0); }",
        "{ Node[] all$n = {$e, $w}; $v = all$n[flip() ? 0 : 1]; }",
        "for (Node each$n : Arrays.<Node>asList($e, $w)) if (flip()) $v = each$n;",
        "$v = Optional.<Node>ofNullable($w).orElse($e);",
        "$v = Objects.requireNonNullElse($w, new $C($e));",
        "$v = new Pair($e, $w).first();",
        "$v = new Box<Node>($e).get();",
        "$v = new Fixed($e).get();",
        "{ var box$n = new Box<Node>($w); box$n.set($e); $v = box$n.get(); }",
        "$v = switch (state & 3) { case 0 -> $e; case 1 -> { yield $w; } default -> new $C(null); };",
        "try { $v = $e; if (flip()) throw new Thrown($w); } catch (Thrown caught$n) { $v = caught$n.node; }",
        "try { $v = $e; } finally { if (flip()) $v = $w; }",
        "if ($w instanceof $C down$n) $v = down$n;",
        "{ Object any$n = $e; $v = (Node) any$n; }",
    ),
)
