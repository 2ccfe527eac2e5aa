//! Input past the stated limits costs its own names, and the rest of the file is still answered.

use super::*;

/// Reads a file with `members` beside a class that has a subclass, and gives what was made of it.
fn check(members: String, expectation: fn(&dyn Db, &str)) {
    on_full_stack(move || {
        let rest = "static class Base { int size() { return size(); } } static class Leaf extends Base {}";
        let database = project(&[("Main.java", &format!("class Main {{ {members}\n{rest} }}"))]);
        let description = describe(&database, "Main.java");
        assert_eq!(Java.subclasses(&database, class_named(&database, "Main.java", "Base")).candidates.len(), 1);
        assert!(description.contains("size Main.Base.size"));
        expectation(&database, &description);
    });
}

fn doubts_work(_: &dyn Db, description: &str) {
    assert!(description.contains("name: \"work\", effects: Effects(CALL | CONSTRUCT | WRITE), cause: Limit"));
}

#[test]
fn deeply_nested_blocks() {
    check(format!("void deep() {}work();{}", "{".repeat(100_000), "}".repeat(100_000)), doubts_work);
}

#[test]
fn a_long_chain_of_calls() {
    check(format!("void chain() {{ this{}; }}", ".work()".repeat(50_000)), doubts_work);
}

#[test]
fn a_huge_table() {
    check(format!("int[] table = {{ work(), {} }};", "12345, ".repeat(2_100_000)), doubts_work);
}

#[test]
fn the_longest_chain_and_the_deepest_nesting_that_are_typed() {
    let chain = format!("Main work() {{ return this{}; }}", ".work()".repeat(2900));
    check(chain, |_, description| assert_eq!(description.matches("work Main.work").count(), 2900));
    let nested = format!("<T> T work(T value) {{ return {}value{}; }}", "work(".repeat(1400), ")".repeat(1400));
    check(nested, |_, description| assert_eq!(description.matches("work Main.work").count(), 1400));
    let lambdas =
        format!("int work(Runnable job) {{ return {}hashCode(){}; }}", "work(() -> ".repeat(900), ")".repeat(900));
    check(lambdas, |_, description| assert_eq!(description.matches("work Main.work").count(), 900));
}

#[test]
fn overloads_that_each_nested_lambda_must_choose_among() {
    let overloads =
        "int work(Runnable job) { return 0; } int work(java.util.function.Supplier<Integer> job) { return 0; }";
    let members = format!("{overloads} void all() {{ {}1{}; }}", "work(() -> ".repeat(40), ")".repeat(40));
    check(members, |_, description| assert_eq!(description.matches("work Main.work").count(), 40));
}

#[test]
fn a_type_that_doubles_with_each_call() {
    let pair = "static class Pair<A, B> { Pair<Pair<A, B>, Pair<A, B>> twice() { return null; } }";
    let members = format!("{pair} void all(Pair<Main, Main> pair) {{ pair{}; }}", ".twice()".repeat(200));
    check(members, |_, description| {
        assert_eq!(description.lines().filter(|line| line.starts_with("twice ")).count(), 200)
    });
}

#[test]
fn deeply_nested_classes() {
    let classes = String::from_iter((0..20_000).map(|depth| format!("class In{depth} extends Hidden {{")));
    check(format!("static class Hidden {{}} {classes}{}", "}".repeat(20_000)), |db, _| {
        assert!(is_in_doubt(db, class_named(db, "Main.java", "Hidden"), "Hidden", Effects::EXTEND));
        assert!(db.file("Main.java").unwrap().content(db).problem.is_some());
    });
}

#[test]
fn a_hierarchy_that_is_too_deep() {
    let classes =
        String::from_iter((1..1100).map(|depth| format!("static class C{depth} extends C{} {{}}\n", depth - 1)));
    check(format!("static class C0 {{}} {classes}"), |db, _| {
        assert!(!class_named(db, "Main.java", "C900").get(db).has_unknown_base);
        assert!(is_in_doubt(db, class_named(db, "Main.java", "C1050"), "C1050", Effects::EXTEND));
    });
}

#[test]
fn a_file_with_too_many_calls() {
    let method = |index| format!("void all{index}() {{ {} }}", "work();".repeat(10_000));
    let text = format!("class Main {{ void work() {{}} {} }}", String::from_iter((0..41).map(method)));
    let database = project(&[("Main.java", &text)]);
    let file = database.as_db().file("Main.java").unwrap();
    let [within, past] = [40, 41].map(|index| BodyId::new(&database, file, index).get(&database));
    assert_eq!((within.calls.len(), past.calls.len()), (10_000, 0));
    assert!(past.doubts.contains(&Doubt::new(name!("work"), Effects::USE, Cause::Limit)));
    assert_eq!(file.content(&database).problem.as_deref(), Some("it has more than 400000 calls"));
}
