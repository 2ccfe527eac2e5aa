//! The built-in macros.

use devirt_model::Effects;

use crate::support::*;

#[test]
fn a_test_derives_from_its_fixture() {
    for (header, test) in [
        ("gtest/gtest.h", "TEST_F(Fixture, works) { run(); }"),
        ("gtest/gtest.h", "TEST_P(Fixture, works) { run(); }"),
        ("gtest/gtest.h", "TYPED_TEST(Fixture, works) { run(); }"),
        ("catch2/catch_test_macros.hpp", "TEST_CASE_METHOD(Fixture, \"works\") { run(); }"),
        ("doctest.h", "TEST_CASE_FIXTURE(Fixture, \"works\") { run(); }"),
        ("boost/test/unit_test.hpp", "BOOST_FIXTURE_TEST_CASE(works, Fixture) { run(); }"),
    ] {
        let project = Project::of(&format!("#include <{header}>\n{test}"));
        assert!(project.classes("main.cpp")[0].contains(" : Fixture"), "{test}");
        assert_eq!(project.bodies("main.cpp"), ["run()"], "{test}");
        assert!(!project.is_doubted("Fixture", Effects::EXTEND), "{test}");
    }
}

#[test]
fn tests_without_names_get_one_each() {
    let project = Project::of("#include <catch.hpp>\nTEST_CASE_METHOD(A, \"x\") {}\nTEST_CASE_METHOD(B, \"y\") {}");
    assert_eq!(project.classes("main.cpp"), [".class Test_1 : A", ".class Test_2 : B"]);
}

#[test]
fn assertions_keep_their_arguments() {
    check_statements(
        "#include <gmock/gmock.h>\n#include <catch.hpp>",
        r#"
        EXPECT_EQ(p->f(), 1) << q->g(); ==> If[(p->f() == #int); {}; {(::testing::Message() << q->g())}]
        SECTION("a") { REQUIRE(p->f()); } ==> If[#bool; {(p->f() as void)}]
        assert(p->f()); ==> (p->f() as void)
        EXPECT_CALL(*p, f(x)).Times(1); ==> ::testing::Expect((* p)).gmock_f(x).Times(#int)
        "#,
    );
}

#[test]
fn a_mocked_method_is_declared() {
    check_declarations(
        "#include <gmock/gmock.h>",
        r#"
        struct M { MOCK_METHOD((Map<A, B>), get, (int x, (Pair<A, B>)), (const, override)); }; ==> class M | M.get(int x, Pair<A, B>) -> Map<A, B> {} override const
        struct M { MOCK_METHOD(void, f, (), (ref(&), Calltype(STD), noexcept)); }; ==> class M | M.f() -> void {} lvalue
        struct M { MOCK_METHOD(void, f, ()); MOCK_CONST_METHOD1(g, T*(int)); }; ==> class M | M.f() -> void {} | M.g(int) -> T* {} const
        "#,
    );
}

#[test]
fn a_projects_own_macro_of_the_same_name_wins() {
    let project = Project::new(&[
        ("harness.h", "#define EXPECT_EQ(a, b) check(a, b)"),
        ("main.cpp", "#include \"harness.h\"\nvoid f() { EXPECT_EQ(x, y); }"),
    ]);
    assert_eq!(project.bodies("main.cpp"), ["check(x, y)"]);
}

#[test]
fn what_a_frameworks_own_assertions_use_is_in_doubt() {
    let project = Project::new(&[
        ("gtest/gtest.h", "#define REPORT(x) reporter->fail(x)\n#define EXPECT_TRUE(x) REPORT(x)"),
        ("main.cpp", "#include <gtest/gtest.h>\nvoid f() { EXPECT_TRUE(x); }"),
    ]);
    assert_eq!(project.bodies("main.cpp"), ["If[x; {}; {::testing::Message()}]"]);
    assert!(project.is_doubted("fail", Effects::CALL));
}

#[test]
fn qt_calls_slots_and_properties() {
    let project = Project::of(
        "#include <QObject>\nclass Dial {\nQ_OBJECT\nQ_PROPERTY(int angle READ angle)\npublic slots:\nvoid turn();\npublic:\n\
         Q_INVOKABLE void spin();\nvoid plain() { emit moved(x); connect(SLOT(rewind())); }\n};",
    );
    for name in ["angle", "turn", "spin", "rewind"] {
        assert!(project.is_doubted(name, Effects::CALL), "{name}");
    }
    assert!(!project.is_doubted("plain", Effects::all()));
    assert_eq!(project.bodies("main.cpp"), ["moved(x); connect(#String)"]);
}

#[test]
fn without_qt_its_keywords_are_names() {
    check_declarations("", "void emit(int slots, int signals); ==> emit(int slots, int signals) -> void");
}

#[test]
fn python_may_override_through_a_trampoline() {
    let project =
        Project::of("struct PyAnimal : Animal { int go(int n) override { PYBIND11_OVERRIDE(int, Animal, go, n); } };");
    assert!(project.is_doubted("Animal", Effects::EXTEND) && project.is_doubted("go", Effects::CALL));
    let project = Project::of("class SwigDirector_Animal : public Animal, public Swig::Director {};");
    assert!(project.is_doubted("Animal", Effects::EXTEND));
}
