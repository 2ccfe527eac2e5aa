"""The ways in which a random program fills a container and reads it, in each language.

$c is the container, which holds one object when a fill starts. A fill leaves $e in it. A read runs $call with each of its
objects as `each$n`, sooner or later. $n is a fresh number.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Container:
    type: str
    # Makes it hold just $e.
    reset: str
    fills: tuple[str, ...]
    reads: tuple[str, ...]


CPP_HELPERS = """using Nodes = std::vector<Node*>;
using Row = Node*[2];
static void append(Nodes& nodes, Node* node) { nodes.push_back(node); }
static void append_through(Nodes* nodes, Node* node) { nodes->push_back(node); }
static void set_at(Nodes::iterator at, Node* node) { *at = node; }
static Nodes with(Nodes nodes, Node* node) { nodes.push_back(node); return nodes; }
static Nodes& same(Nodes& nodes) { return nodes; }
static const Nodes& seen(const Nodes& nodes) { return nodes; }
template <class C> void append_to_any(C& nodes, Node* node) { nodes.push_back(node); }
template <class C> auto last_of(const C& nodes) { return nodes.back(); }
template <class T> struct Shelf { std::vector<T> items; void add(T item) { items.push_back(item); } };
struct Appender { Nodes& nodes; void add(Node* node) { nodes.push_back(node); } };
struct Setter { Node* node; void operator()(Node*& slot) const { slot = node; } };
"""

CPP = (
    Container(
        "std::vector<Node*>",
        "$c = {$e};",
        (
            "$c.push_back($e);",
            "$c.emplace_back($e);",
            "$c.insert($c.begin(), 2, $e);",
            "$c.insert($c.end(), {$e});",
            "$c.resize(2, $e);",
            "$c[0] = $e;",
            "$c.emplace_back() = $e;",
            "*$c.data() = $e;",
            "{ auto& r$n = $c; r$n.push_back($e); }",
            "{ auto* p$n = &$c; p$n->push_back($e); }",
            "{ Node*& r$n = $c.front(); r$n = $e; }",
            "{ Node** p$n = &$c[0]; *p$n = $e; }",
            "for (auto& r$n : $c) r$n = $e;",
            "for (auto i$n = $c.begin(); i$n != $c.end(); ++i$n) *i$n = $e;",
            "{ Nodes o$n(1); auto i$n = o$n.begin(); i$n = $c.begin(); *i$n = $e; }",
            "{ Nodes o$n(1); auto i$n = o$n.begin(), j$n = $c.begin(); std::swap(i$n, j$n); *i$n = $e; }",
            "{ auto i$n = $c.begin(); [=] { *i$n = $e; }(); }",
            "*($c.end() - 1) = $e;",
            "*std::prev($c.end()) = $e;",
            "*std::find($c.begin(), $c.end(), $c[0]) = $e;",
            "{ Nodes o$n{$e}; $c.swap(o$n); }",
            "{ Nodes o$n{$e}; o$n.swap($c); }",
            "{ Nodes o$n{$e}; std::swap(o$n, $c); }",
            "{ Node* o$n = $e; std::swap(o$n, $c[0]); }",
            "{ Nodes o$n(1); auto i$n = o$n.begin(); $c = std::move(o$n); *i$n = $e; }",
            "{ Nodes o$n{$e}; $c.insert($c.end(), o$n.begin(), o$n.end()); }",
            "{ Node* o$n[] = {$e}; $c.assign(o$n, o$n + 1); }",
            "{ Nodes o$n{$e}; std::copy(o$n.begin(), o$n.end(), $c.begin()); }",
            "std::fill_n(std::back_inserter($c), 1, $e);",
            "std::fill($c.begin(), $c.end(), $e);",
            "std::for_each($c.begin(), $c.end(), [](auto& r$n) { r$n = $e; });",
            "std::for_each($c.begin(), $c.end(), Setter{$e});",
            "std::transform($c.begin(), $c.end(), $c.begin(), [](Node*) -> Node* { return $e; });",
            "std::ref($c).get().push_back($e);",
            "{ Nodes o$n; (flip() ? o$n : $c).push_back($e); }",
            "($c = $c).push_back($e);",
            "[&] { $c.push_back($e); }();",
            "[](auto& r$n) { r$n.push_back($e); }($c);",
            "append($c, $e);",
            "append_through(&$c, $e);",
            "[](const Nodes& r$n) { ((Nodes&) r$n).push_back($e); }($c);",
            "append_to_any($c, $e);",
            "set_at($c.begin(), $e);",
            "$c = with($c, $e);",
            "same($c).push_back($e);",
            "Appender{$c}.add($e);",
            "{ Shelf<Node*> s$n; s$n.add($e); $c = s$n.items; }",
        ),
        (
            "for (Node* each$n : $c) $call",
            "for (const auto& each$n : seen($c)) $call",
            "for (size_t i$n = 0; i$n < $c.size(); ++i$n) { Node* each$n = $c[i$n]; $call }",
            "for (auto i$n = $c.cbegin(); i$n != $c.cend(); ++i$n) { auto each$n = *i$n; $call }",
            "{ Nodes o$n = $c; for (auto& each$n : o$n) $call }",
            "{ std::set<Node*> o$n($c.begin(), $c.end()); for (Node* each$n : o$n) $call }",
            "{ Nodes o$n(1); auto i$n = o$n.cbegin(); i$n = $c.cend() - 1; Node* each$n = *i$n; $call }",
            "std::for_each($c.begin(), $c.end(), [](auto* each$n) { $call });",
            "{ Node* each$n = last_of($c); $call }",
        ),
    ),
    Container(
        "std::map<int, Node*>",
        "$c = {{0, $e}};",
        (
            "$c[1] = $e;",
            "$c.at(0) = $e;",
            "$c.emplace(1, $e);",
            "$c.emplace_hint($c.end(), 1, $e);",
            "$c.insert({1, $e});",
            "$c.insert(std::make_pair(1, $e));",
            "$c.insert(std::pair<int, Node*>(1, $e));",
            "$c.insert({0, nullptr}).first->second = $e;",
            "$c.find(0)->second = $e;",
            "std::get<1>(*$c.begin()) = $e;",
            "for (auto& [k$n, r$n] : $c) r$n = $e;",
            "for (auto& r$n : $c) r$n.second = $e;",
            "{ auto [i$n, b$n] = $c.try_emplace(0); i$n->second = $e; }",
            "{ auto h$n = $c.extract(0); h$n.mapped() = $e; $c.insert(std::move(h$n)); }",
            "{ std::map<int, Node*> o$n{{1, $e}}; $c.merge(o$n); }",
        ),
        (
            "for (const auto& [k$n, each$n] : $c) $call",
            "for (auto p$n : $c) { Node* each$n = p$n.second; $call }",
            "{ Node* each$n = $c.rbegin()->second; $call }",
        ),
    ),
    Container(
        "std::list<std::shared_ptr<Node>>",
        "$c.clear(); $c.emplace_back($e);",
        (
            "$c.push_front(std::shared_ptr<Node>($e));",
            "$c.front().reset($e);",
            "$c.begin()->reset($e);",
            "{ std::shared_ptr<Node> o$n($e); o$n.swap($c.back()); }",
            "{ std::list<std::shared_ptr<Node>> o$n; o$n.emplace_back($e); $c.splice($c.end(), o$n); }",
        ),
        ("for (auto& each$n : $c) $call", "{ Node* each$n = $c.front().get(); $call }"),
    ),
    Container(
        "std::optional<Node*>",
        "$c = $e;",
        ("$c.emplace($e);", "*$c = $e;", "$c.value() = $e;", "$c = std::make_optional<Node*>($e);"),
        ("{ Node* each$n = *$c; $call }", "{ Node* each$n = $c.value_or(nullptr); $call }"),
    ),
    Container(
        "std::pair<Node*, Node*>",
        "$c = {nullptr, $e};",
        (
            "$c.second = $e;",
            "$c.first = $e; std::swap($c.first, $c.second);",
            "{ auto& [x$n, y$n] = $c; y$n = $e; }",
            "$c.*(&std::pair<Node*, Node*>::second) = $e;",
        ),
        ("{ Node* each$n = $c.second; $call }", "{ auto [x$n, each$n] = $c; $call }"),
    ),
    Container(
        "Row",
        "$c[0] = $c[1] = $e;",
        ("$c[1] = $e;", "*($c + 1) = $e;", "*$c = $e;", "assign_through($c, $e);", "for (auto& r$n : $c) r$n = $e;"),
        ("for (Node* each$n : $c) $call", "{ Node* each$n = $c[flip()]; $call }"),
    ),
)

JAVA_HELPERS = """static void append(List<Node> nodes, Node node) { nodes.add(node); }
static <T> void appendToAny(Collection<? super T> items, T item) { items.add(item); }
static void setFirst(Node node, Node... nodes) { nodes[0] = node; }
static List<Node> same(List<Node> nodes) { return nodes; }
record Shelf(List<Node> nodes) {}
static class Filler extends ArrayList<Node> {
  final Node node; Filler(Node node) { this.node = node; }
  public boolean addAll(Collection<? extends Node> other) { return ((Collection<Node>) other).add(node); }
}
"""

JAVA = (
    Container(
        "List<Node>",
        "$c = new LinkedList<>(); $c.add($e);",
        (
            "$c.add($e);",
            "$c.add(0, $e);",
            "$c.set(0, $e);",
            "$c.addAll(List.of($e));",
            "$c = new ArrayList<>(Arrays.asList($e));",
            "Collections.addAll($c, $e);",
            "Collections.fill($c, $e);",
            "Collections.copy($c, List.of($e));",
            "Collections.synchronizedList($c).add($e);",
            "$c.subList(0, 1).set(0, $e);",
            "$c.replaceAll(x$n -> $e);",
            "$c.listIterator().add($e);",
            "((ListIterator<Node>) $c.iterator()).add($e);",
            "{ var r$n = $c; r$n.add($e); }",
            "{ List r$n = $c; r$n.add($e); }",
            "{ Object r$n = $c; ((List<Node>) r$n).add($e); }",
            "if ($c instanceof LinkedList<Node> r$n) r$n.push($e);",
            "(flip() ? new ArrayList<Node>() : $c).add($e);",
            "{ List<Node> o$n = new ArrayList<>(), t$n = $c; o$n.add($e); $c = o$n; o$n = t$n; }",
            "{ List<Node> r$n = switch (state) { default -> $c; }; r$n.add($e); }",
            "{ List<List<Node>> o$n = new ArrayList<>(); o$n.add($c); o$n.get(0).add($e); }",
            "{ Consumer<Node> f$n = $c::add; f$n.accept($e); }",
            "{ var r$n = $c; Supplier<List<Node>> f$n = () -> r$n; f$n.get().add($e); }",
            "{ var r$n = $c; new Object() { void go() { r$n.add($e); } }.go(); }",
            "{ Node[] o$n = new Node[1]; $c = Arrays.asList(o$n); o$n[0] = $e; }",
            "{ List<Node> o$n = new ArrayList<>(); $c = Collections.unmodifiableList(o$n); o$n.add($e); }",
            "{ List<Node> o$n = new Filler($e); o$n.addAll($c); }",
            "append($c, $e);",
            "appendToAny($c, $e);",
            "same($c).add($e);",
            "identity($c).add($e);",
            "new Shelf($c).nodes().add($e);",
            "new Box<>($c).get().add($e);",
        ),
        (
            "for (Node each$n : $c) $call",
            "for (var each$n : new ArrayList<>($c)) $call",
            "for (Node each$n : $c.toArray(new Node[0])) $call",
            "for (int i$n = 0; i$n < $c.size(); ++i$n) { Node each$n = $c.get(i$n); $call }",
            "for (var i$n = $c.iterator(); i$n.hasNext();) { Node each$n = i$n.next(); $call }",
            "$c.forEach(each$n -> { $call });",
            "$c.stream().filter(x$n -> true).forEach(each$n -> { $call });",
        ),
    ),
    Container(
        "Map<Integer, Node>",
        "$c = new TreeMap<>(); $c.put(0, $e);",
        (
            "$c.put(1, $e);",
            "$c.putAll(Map.of(1, $e));",
            "$c.computeIfAbsent(1, k$n -> $e);",
            "$c.merge(1, $e, (x$n, y$n) -> y$n);",
            "for (var r$n : $c.entrySet()) r$n.setValue($e);",
            "for (Object r$n : $c.entrySet()) ((Map.Entry<Integer, Node>) r$n).setValue($e);",
            "$c.entrySet().iterator().next().setValue($e);",
            "((TreeMap<Integer, Node>) $c).tailMap(0).put(1, $e);",
        ),
        (
            "for (Node each$n : $c.values()) $call",
            "for (var p$n : $c.entrySet()) { Node each$n = p$n.getValue(); $call }",
            "$c.forEach((k$n, each$n) -> { $call });",
            "{ Node each$n = $c.getOrDefault(1, $c.get(0)); $call }",
        ),
    ),
    Container(
        "Node[]",
        "$c = new Node[] {$e};",
        (
            "$c[0] = $e;",
            "Arrays.fill($c, $e);",
            "Arrays.setAll($c, i$n -> $e);",
            "Arrays.asList($c).set(0, $e);",
            "System.arraycopy(new Node[] {$e}, 0, $c, 0, 1);",
            "List.of($e).toArray($c);",
            "{ Object[] r$n = $c; r$n[0] = $e; }",
            "{ Node[][] o$n = {$c}; o$n[0][0] = $e; }",
            "setFirst($e, $c);",
        ),
        ("for (Node each$n : $c) $call", "for (Node each$n : $c.clone()) $call", "{ Node each$n = $c[0]; $call }"),
    ),
    Container(
        "Optional<Node>",
        "$c = Optional.of($e);",
        ("$c = Optional.ofNullable($e);", "$c = $c.map(x$n -> $e);"),
        ("$c.ifPresent(each$n -> { $call });", "{ Node each$n = $c.orElse(null); $call }"),
    ),
)
