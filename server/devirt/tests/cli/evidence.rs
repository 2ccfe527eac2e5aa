//! Evidence that is written out here in the tools' formats. `tests/evidence` records it with the tools themselves.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const SHAPES: &str = "struct Shape { virtual int area(); };
struct Circle : Shape { int area() override; };
struct Sink { virtual int put(int); };
int draw(Shape& shape) { return shape.area(); }
int both(Shape& shape, Sink& sink) { return sink.put(sink.put(shape.area())); }
int main() { Shape shape; Circle circle; Sink sink; return draw(shape) + draw(circle) + both(circle, sink); }
";

fn with_profile(calls: &[(u32, &str, u32)]) -> Sandbox {
    let sandbox = Sandbox::new(&[("shapes.cpp", SHAPES)]);
    let arcs = calls.iter().map(|(line, callee, count)| format!("cfn={callee}\ncalls={count} 1\n{line} 1\n"));
    sandbox.write(
        "profile",
        format!("events: Ir\nfl=/build/shapes.cpp\nfn=draw(Shape&)\n{}totals: 1\n", String::from_iter(arcs)),
    );
    sandbox
}

fn fields(sandbox: &Sandbox, options: &str, pointer: &str) -> Value {
    let sites = sandbox.records(&format!("sites {options}"));
    sites.iter().map(|site| site.pointer(pointer).cloned().unwrap_or_default()).collect()
}

#[test]
fn a_profile_gives_shares_to_the_calls_that_it_can_tell_apart() {
    let sandbox = with_profile(&[(4, "Circle::area()", 97), (4, "Shape::area()", 3), (5, "Sink::put(int)", 8)]);
    assert_eq!(fields(&sandbox, "--profile profile", "/observed/calls"), json!([100, null, null, null]));
    sandbox.run("sites --profile profile").exits(0).prints("Circle 97%").tells("shapes.cpp:5");
}

#[test]
fn an_unforeseen_target_opens_its_hierarchy_and_no_other() {
    let sandbox = with_profile(&[(4, "plugin::Star::area()", 5)]);
    let verdicts = fields(&sandbox, "--profile profile", "/verdict");
    assert_eq!((&verdicts[0], &verdicts[1]), (&json!("open"), &json!("monomorphic")));
    sandbox.run("check --profile profile").tells("the profile saw `plugin::Star::area`");
}

#[test]
fn a_call_that_has_moved_gets_nothing() {
    let sandbox = with_profile(&[(4, "Circle::area()", 97), (5, "Circle::area()", 1)]);
    sandbox.write("shapes.cpp", format!("\n{SHAPES}"));
    assert_eq!(fields(&sandbox, "--profile profile", "/observed"), json!([null, null, null, null]));
    sandbox.run("sites --profile profile").tells("no longer match");
}

#[test]
fn a_remark_goes_to_the_call_at_its_column() {
    let sandbox = Sandbox::new(&[("shapes.cpp", SHAPES)]);
    sandbox.write("log", "shapes.cpp:5:59: single-impl: devirtualized a call to _ZN4Sink3putEi\n");
    let outcomes = fields(&sandbox, "--remarks log", "/compiler/outcome");
    assert_eq!((&outcomes[1], &outcomes[2]), (&json!("left-virtual"), &json!("direct")));
    sandbox.run("sites --profile log").exits(2).tells("callgrind");
}
