//! `devirt hot` and the rule `hot-call`, on profiles that are written out here. `tests/speed` measures the fixes.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const SHAPES: &str = "struct Shape { virtual int area() const = 0; virtual int cost() const = 0; virtual int id() const = 0; };
struct Dot : Shape {
  int area() const override { return 1; }
  int cost() const override { int n = 0; for (int i = 0; i < 99; ++i) n += i; return n; }
  int id() const override;
};
struct Star : Shape { int area() const override { return 5; } int cost() const override { return 0; } int id() const override; };
int once(const Shape& shape) { return shape.area(); }
int total(Shape** all) {
  int sum = 0;
  for (int i = 0; i < 2; ++i) {
    sum += all[i]->area();
    sum += all[i]->cost();
    sum += all[i]->id();
  }
  return sum;
}
";
const MAIN: &str = "#include \"shapes.h\"
int main() { Dot dot; Star star; Shape* all[] = {&dot, &star}; return total(all) + once(dot) + once(star); }
";
const IDS: &str =
    "#include \"shapes.h\"\nint Dot::id() const { return 1 + 1; }\nint Star::id() const { return 2 + 2; }\n";

const NODES: &str = "struct Node { virtual void count(int& leaves) const { ++leaves; } virtual int size() const = 0; };
struct Branch : Node { void count(int&) const override {} int size() const override { return 1; } };
struct Note : Node { int size() const override { return 2; } };
struct Mark : Node { int size() const override { return 3; } };
struct Text : Node { int size() const override { return 4; } };
struct Blank : Node { int size() const override { return 5; } };
void visit(const Node& node, int& leaves) {
  node.count(leaves);
  leaves += node.size();
}
int main() { int n = 0; visit(Branch{}, n); visit(Note{}, n); visit(Mark{}, n); visit(Text{}, n); visit(Blank{}, n); }
";

const STEPS: &str = "interface Step { int next(int n); }
final class A implements Step { public int next(int n) { return n + 1; } }
final class B implements Step { public int next(int n) { return n + 2; } }
final class C implements Step { public int next(int n) { return n + 3; } }
class Main {
  static int fold(Step step) {
    int n = 0;
    while (n < 99) n = step.next(n);
    return n;
  }
  public static void main(String[] arguments) {
    fold(new A());
    fold(new B());
    fold(new C());
  }
}
";

fn shapes(stacks: &str) -> Sandbox {
    let sandbox = Sandbox::new(&[("shapes.h", SHAPES), ("main.cpp", MAIN), ("ids.cpp", IDS)]);
    sandbox.write("stacks", stacks);
    sandbox
}

fn ranking(sandbox: &Sandbox, options: &str) -> Value {
    let records = sandbox.records(&format!("hot {options}"));
    records.iter().map(|each| json!([each["name"], each["share"], each["remedy_kind"]])).collect()
}

#[test]
fn calls_are_ranked_by_what_a_direct_call_could_save() {
    let sandbox =
        shapes("main;total;Dot::area 19\nmain;total;Star::area 1\nmain;total;Dot::cost 70\nmain;total;Dot::id 10\n");
    let expected = json!([["area", 0.2, "guard"], ["id", 0.1, "advice"], ["cost", 0.0, "none"]]);
    assert_eq!(ranking(&sandbox, "--profile stacks"), expected);
    let run = sandbox.run("hot --profile stacks").exits(0).prints("together cost 30%").prints("Dot 95%, Star 5%");
    run.prints("define `Dot::id` in a header").prints("too large to gain").tells("perf record");
    sandbox.run("explain shapes.h:12 --profile stacks").prints("it costs 20% of the run");
}

#[test]
fn it_says_when_dispatch_is_not_the_problem() {
    let sandbox = shapes("main;total;Dot::area 5\nmain;total;Dot::cost 995\n");
    sandbox.run("hot --profile stacks").prints("Dispatch is not the problem");
    sandbox.run("fix --select hot-call --unsafe-fixes --profile stacks").prints("Nothing to fix");
}

#[test]
fn profiles_are_joined() {
    let sandbox = shapes("main;total;Dot::area 10\n");
    sandbox.write("other", "main;total;Dot::id 500\nmain 500\n");
    assert_eq!(
        ranking(&sandbox, "--profile stacks --profile other"),
        json!([["area", 0.5, "guard"], ["id", 0.25, "advice"]])
    );
}

#[test]
fn a_call_whose_frame_is_missing_is_found_through_its_callers() {
    let sandbox = shapes("main;Dot::area 10\n");
    assert_eq!(sandbox.records("hot --profile stacks")[0]["line"], 12);
}

#[test]
fn without_a_profile_it_estimates_and_fixes_only_when_asked_by_name() {
    let sandbox = shapes("");
    let expected = json!([["area", null, "guard"], ["id", null, "advice"], ["cost", null, "advice"]]);
    assert_eq!(ranking(&sandbox, "."), expected);
    sandbox.run("hot").prints("estimate").prints("perf record");
    assert!(sandbox.records("check").iter().all(|finding| finding["rule"] != "hot-call"));
    sandbox.run("fix --select all --unsafe-fixes").exits(0);
    assert!(!sandbox.read("shapes.h").contains("typeid"));
    sandbox.run("fix --select hot-call --unsafe-fixes").prints("1 hot-call");
    sandbox.run("fix --select hot-call --unsafe-fixes").prints("Nothing to fix");
}

#[test]
fn the_fix_is_unsafe_and_is_made_once() {
    let sandbox = shapes("main;total;Dot::area 50\n");
    sandbox.run("fix --select hot-call --profile stacks").prints("--unsafe-fixes fixes 1 more");
    sandbox.run("fix --select hot-call --unsafe-fixes --profile stacks").prints("1 hot-call");
    assert!(
        sandbox
            .read("shapes.h")
            .contains("&typeid(receiver) == &typeid(Dot) ? static_cast<Dot&>(receiver).Dot::area()")
    );
    sandbox.run("fix --select hot-call --unsafe-fixes --profile stacks").prints("Nothing to fix");
    sandbox.run("hot --profile stacks").prints("it is behind a guard already");
}

#[test]
fn of_many_classes_that_inherit_a_body_the_test_is_for_those_that_the_run_used() {
    let sandbox = Sandbox::new(&[("nodes.cpp", NODES)]);
    let counts = "main;visit;Node::count 50\nmain;visit;Branch::count 30\n";
    sandbox.write("untold", counts);
    sandbox.write("told", format!("{counts}main;visit;Text::size 19\nmain;visit;Mark::size 1\n"));
    assert_eq!(sandbox.records("hot --profile told")[0]["remedy"], "add a fast path for `Text` and `Branch`");
    assert_eq!(sandbox.records("hot --profile untold")[0]["remedy_kind"], "advice");
}

#[test]
fn the_fallback_is_marked_unlikely_where_the_compiler_knows_the_attribute() {
    for (command, is_marked) in [("g++ -std=c++17", true), ("clang++ -std=c++17", false), ("clang++ -std=c++20", true)]
    {
        let sandbox = Sandbox::new(&[("nodes.cpp", NODES)]);
        let entry =
            json!({"directory": sandbox.root(), "file": "nodes.cpp", "command": format!("{command} -c nodes.cpp")});
        sandbox.write("compile_commands.json", format!("[{entry}]"));
        sandbox.write("stacks", "main;visit;Branch::count 30\n");
        sandbox.run("fix --select hot-call --unsafe-fixes --profile stacks").prints("1 hot-call");
        assert_eq!(sandbox.read("nodes.cpp").contains("[[unlikely]] node.count(leaves);"), is_marked, "{command}");
        sandbox.run("fix --select hot-call --unsafe-fixes --profile stacks").prints("Nothing to fix");
    }
}

#[test]
fn no_fast_path_is_written_where_a_build_file_turns_type_information_off() {
    let build = "add_executable(a nodes.cpp)\ntarget_compile_options(a PRIVATE -fno-rtti)\n";
    let stacks = "main;visit;Branch::count 30\n";
    let sandbox = Sandbox::new(&[("nodes.cpp", NODES), ("CMakeLists.txt", build), ("stacks", stacks)]);
    sandbox.run("fix --select hot-call --unsafe-fixes --profile stacks").prints("Nothing to fix");
    sandbox.replace("CMakeLists.txt", "-fno-rtti", "-O2");
    sandbox.run("fix --select hot-call --unsafe-fixes --profile stacks").prints("1 hot-call");
}

#[test]
fn a_smart_pointer_of_the_project_gets_a_fast_path_unless_its_arrow_gives_a_proxy() {
    let program = |arrow: &str| {
        let pointer = format!(
            "template <class T> struct Lock {{ T* it; T* operator->() const {{ return it; }} }};
template <class T> struct Ref {{ T* it; {arrow} operator->() const {{ return {{it}}; }} }};
void visit(const Ref<Node>& node, int& leaves) {{
  for (int i = 0; i < 9; ++i) leaves += node->size();
}}
int main() {{ int n = 0; Note note; Mark mark; visit({{&note}}, n); visit({{&mark}}, n); }}"
        );
        let classes = NODES.split_once("void visit").unwrap().0;
        Sandbox::new(&[("nodes.cpp", &format!("{classes}{pointer}")), ("stacks", "main;visit;Note::size 30\n")])
    };
    let plain = program("T*");
    plain.run("fix --select hot-call --unsafe-fixes --profile stacks").prints("1 hot-call");
    assert!(plain.read("nodes.cpp").contains("++i) {\n    Node& receiver = *node.operator->();"));
    program("Lock<T>").run("hot --profile stacks").prints("no fix can add a fast path for `Note`");
}

fn with_loop(head: &str, call: &str) -> Sandbox {
    let classes = NODES.split_once("void visit").unwrap().0;
    let program = format!(
        "#include <memory>
{classes}int visit(Node* given, const std::unique_ptr<Node>& owned, int n) {{
  int sum = 0;
  {head}
  for (int i = 0; i < n; ++i) sum += {call};
  return sum;
}}
int main() {{ Note note; Mark mark; visit(&note, std::make_unique<Note>(), 1); visit(&mark, std::make_unique<Mark>(), 1); }}"
    );
    Sandbox::new(&[("nodes.cpp", &program), ("stacks", "main;visit;Note::size 30\n")])
}

#[test]
fn no_test_before_a_loop_follows_a_pointer_that_may_lead_nowhere() {
    for (head, call, test) in [
        ("", "given->size()", "if (given && &typeid(*given) == &typeid(Note))"),
        ("", "owned->size()", "if (receiver && &typeid(*receiver) == &typeid(Note))"),
        ("Node& node = *given;", "node.size()", "sum += &typeid(node) == &typeid(Note) ?"),
        ("Node* node; if (n) node = given;", "node->size()", "sum += &typeid(*node) == &typeid(Note) ?"),
    ] {
        let sandbox = with_loop(head, call);
        sandbox
            .run("hot --profile stacks")
            .prints("`devirt fix --select hot-call --unsafe-fixes --profile stacks` rewrites");
        sandbox.run("fix --select hot-call --unsafe-fixes --profile stacks").prints(": 1 hot-call.");
        assert!(sandbox.read("nodes.cpp").contains(test), "{}", sandbox.read("nodes.cpp"));
        sandbox.run("fix --select hot-call --unsafe-fixes --profile stacks").prints("Nothing to fix");
    }
}

#[test]
fn a_loop_on_a_smart_pointer_is_copied_once_without_a_profile_too() {
    let sandbox = with_loop("", "owned->size()");
    sandbox.replace("nodes.cpp", "struct Text : Node", "// ");
    sandbox.replace("nodes.cpp", "struct Blank : Node", "// ");
    sandbox.run("fix --select hot-call --unsafe-fixes").prints(": 1 hot-call.");
    assert!(sandbox.read("nodes.cpp").contains("sum += receiver->size();"), "{}", sandbox.read("nodes.cpp"));
}

#[test]
fn the_header_of_typeid_is_included_where_the_compiler_surely_reads_it() {
    for (head, expected) in [
        ("/* Use:\n#include <shapes.h>\n*/\n", 0),
        ("#ifdef CHECKED\n#include <typeinfo>\n#endif\n", 0),
        ("enum Kind {\n#include <kinds.def>\n};\n", 0),
        ("// No <typeinfo>.\n#include <cstddef> /* For\n size_t. */\n", 3),
    ] {
        let sandbox = shapes("main;total;Dot::area 50\n");
        sandbox.write("shapes.h", format!("{head}{SHAPES}"));
        sandbox.run("fix --select hot-call --unsafe-fixes --profile stacks").prints("1 hot-call");
        let fixed = sandbox.read("shapes.h");
        assert_eq!(fixed.lines().position(|line| line == "#include <typeinfo>"), Some(expected), "{fixed}");
    }
}

#[test]
fn a_raw_string_keeps_its_value_in_each_copy_of_its_statement() {
    let call = "node.count(leaves += sizeof R\"(a\n  b)\");";
    let sandbox = Sandbox::new(&[
        ("main.cpp", &NODES.replace("node.count(leaves);", call)),
        ("stacks", "main;visit;Branch::count 50\n"),
    ]);
    sandbox.run("fix --select hot-call --unsafe-fixes --profile stacks").prints("1 hot-call");
    assert_eq!(sandbox.read("main.cpp").matches("R\"(a\n  b)\"").count(), 2);
}

#[test]
fn a_hot_call_from_a_plugin_into_its_host_is_not_made_direct() {
    let remedy = |linking: &str| {
        let build = "project(editor CXX)\nadd_executable(editor main.cpp)\nadd_library(spell MODULE spell.cpp)\n";
        let sandbox = Sandbox::new(&[
            ("CMakeLists.txt", &format!("{build}{linking}")),
            ("host.h", "struct Host { virtual int get() { return 1; } virtual void log(); };\nHost& host();\n"),
            (
                "main.cpp",
                "#include \"host.h\"\nvoid Host::log() {}\nHost& host() { static Host one; return one; }\nint main() {}\n",
            ),
            ("spell.cpp", "#include \"host.h\"\nint start() { host().log(); return host().get(); }\n"),
            ("stacks", "start;Host::get 50\n"),
        ]);
        sandbox.records("hot --profile stacks")[0]["remedy_kind"].clone()
    };
    let linked = "set_target_properties(editor PROPERTIES ENABLE_EXPORTS ON)\ntarget_link_libraries(spell editor)\n";
    assert_eq!([remedy(""), remedy(linked)], ["advice", "final"]);
}

#[test]
fn a_pin_moves_to_the_call_that_stays_virtual() {
    const PIN: &str = "// devirt: max-targets(9)";
    let bodies = [
        format!("node.count(leaves);  {PIN}"),
        format!("{PIN}\n  node.count(leaves);"),
        format!("for (int i = 0; i < 9; ++i) {{\n    node.count(leaves);  {PIN}\n  }}"),
        format!("for (int i = 0; i < 9; ++i) node.count(leaves);  {PIN}"),
    ];
    for (body, line_end) in bodies.iter().flat_map(|body| [(body, "\n"), (body, "\r\n")]) {
        let source = NODES.replace("node.count(leaves);", body).replace('\n', line_end);
        let sandbox = Sandbox::new(&[("nodes.cpp", &source), ("stacks", "main;visit;Branch::count 30\n")]);
        sandbox.run("fix --select hot-call --unsafe-fixes --profile stacks").prints("1 hot-call");
        let fixed = sandbox.read("nodes.cpp");
        assert_eq!(fixed.matches(PIN).count(), 1, "{fixed}");
        assert_eq!(fixed.matches(line_end).count(), fixed.matches('\n').count(), "{fixed}");
        sandbox.run("check --select dispatch-regression").exits(0);
        sandbox.replace("nodes.cpp", "(9)", "(1)");
        sandbox.run("check --select dispatch-regression").prints("the call of `Node::count` has 2 targets");
    }
}

#[test]
fn a_call_below_two_percent_gets_no_fast_path() {
    let sandbox = shapes("main;total;Dot::area 15\nmain 985\n");
    sandbox.run("hot --profile stacks").prints("too little for a fast path");
    sandbox.run("fix --select hot-call --unsafe-fixes --profile stacks").prints("Nothing to fix");
}

#[test]
fn with_lto_a_body_in_another_file_can_be_inlined() {
    let sandbox = shapes("main;total;Dot::id 10\n");
    sandbox.write("compile_flags.txt", "-flto\n");
    assert_eq!(ranking(&sandbox, "--profile stacks"), json!([["id", 1.0, "guard"]]));
}

#[test]
fn a_polluted_helper_names_its_callers_and_one_that_is_inlined_is_left_alone() {
    let sandbox = Sandbox::new(&[("Main.java", STEPS)]);
    let stacks =
        |mark| ["A", "B", "C"].map(|class| format!("Main.main_[j];Main.fold:8_[j];{class}.next_[{mark}] 10\n"));
    sandbox.write("called", stacks('j').concat());
    sandbox.write("inlined", stacks('i').concat());
    sandbox.run("hot --profile called").prints("`main` at Main.java:13 brings `B`").prints("add a fast path for `A`");
    assert_eq!(ranking(&sandbox, "--profile inlined"), json!([["next", 0.0, "none"]]));
}

#[test]
fn a_java_call_is_found_by_its_line_where_no_sample_fell_in_its_targets() {
    let sandbox = Sandbox::new(&[("Main.java", STEPS)]);
    sandbox.write("stacks", "Main.main:12_[j];Main.fold:8_[j] 30\nMain.main:12_[j] 70\n");
    assert_eq!(ranking(&sandbox, "--profile stacks"), json!([["next", 0.3, "guard"]]));
}

#[test]
fn a_container_that_holds_one_class_is_named() {
    let program = "#include <vector>
struct Shape { virtual int area() const = 0; };
struct Dot : Shape { int area() const override { return 1; } };
struct Star : Shape { int area() const override { return 5; } };
int once(const Shape& shape) { return shape.area(); }
int main() {
  std::vector<Shape*> dots(9, new Dot);
  int sum = once(Star());
  for (Shape* dot : dots) sum += dot->area();
  return sum;
}
";
    let sandbox = Sandbox::new(&[("main.cpp", program), ("stacks", "main;Dot::area 50\n")]);
    let advice = "declare the elements of `dots` as `Dot`, which can then be final";
    sandbox.run("hot --profile stacks").prints(advice);
    sandbox.replace("main.cpp", "  int sum", "  dots.push_back(new Star);\n  int sum");
    assert!(!sandbox.records("hot --profile stacks")[0].to_string().contains("declare the elements"));
}
