//! The outline, and the places in it.

use devirt_cpp_syntax::positions;
use devirt_model::Effects;

use crate::support::*;

#[test]
fn classes() {
    check_declarations(
        "",
        r#"
        struct B : decltype(a) {}; ==> class B : decltype(a)
        struct [[nodiscard]] alignas(8) B final : A {}; ==> class B : A final
        export module m; import std; import <vector>; export class B : public A {}; ==> class B : A exported
        export namespace n { struct B {}; } module :private; ==> n.class B exported
        namespace n __attribute__((visibility("default"))) { struct B : A {}; } ==> n.class B : A
        namespace a::inline b { class C : virtual public ::x::Y<int, Z<2>>, Ts... {}; } ==> a.b.class C : ::x::Y<int, Z<2>> : Ts...
        template <class T> struct S<T*> : S<T> {}; ==> class S<T*> : S<T>
        class Db::Impl final : Db {} instance; ==> class Db::Impl : Db final | instance: class#0
        typedef struct { int x; } Point, *Handle; ==> class  | .x: int | Point = class#0 | Handle = class#0*
        using Pair = struct { int x; }; ==> class  | .x: int | Pair = class#0
        struct stat status{}; ==> status: stat initialized
        extern "C" { struct S {}; } ==> class S c_linkage
        template class V<int>; extern template class V<char>; template void f<int>(int); class A; int x; ==> x: int
        struct S { friend typename T::X; friend class U; unsigned : 3, bit : 1; }; ==> class S has_friends | S.bit: unsigned int
        void f() { struct Local : Base { void g() override {} } local; } ==> local.class Local : Base | f() -> void {} | local.Local.g() -> void {} override
        auto make = [] { struct Hidden : Base {}; return 1; }; ==> local.class Hidden : Base | make: auto initialized
        "#,
    );
}

#[test]
fn functions() {
    check_declarations(
        "",
        r#"
        struct S { virtual void f(const O& o = {}) = 0; }; ==> class S | S.f(O const& o) -> void virtual pure
        struct S { void f(this S& self); }; ==> class S | S.f(S& self) -> void
        struct S { explicit(true) S(int) noexcept; virtual ~S() = default; }; ==> class S | S.S(int) explicit | S.~S() virtual defaulted
        struct S { operator const char*() const; }; ==> class S | S.operator char() -> char const* const
        struct S { int operator()(int) &&; void* operator new[](size_t); }; ==> class S | S.operator()(int) -> int rvalue | S.operator new[](size_t) -> void*
        S& operator>>=(S&, int); S operator>>(S, int*); ==> operator>>=(S&, int) -> S& | operator>>(S, int*) -> S
        struct S { auto f() const -> T* override final; }; ==> class S | S.f() -> T* override final const
        Status Shape::draw(Canvas* on) const { } ==> Shape::draw(Canvas* on) -> Status {} const
        template <class T> Box<T>::Box(T x) try : a{x}, b(1) {} catch (...) {} ==> Box<T>::Box(T x) {}
        ns::Shape::~Shape() {} ==> ns::Shape::~Shape() {}
        void (*signal(int, void (*)(int)))(int); ==> signal(int, void(int)*) -> void(int)*
        int (max)(int, ...); ==> max(int) -> int variadic
        template <class... T> requires (A<T> && ...) && B<int> void f(T&&... all) requires C<int> {} ==> f(T&&... all) -> void {}
        template <int N, enable_if_t<N < 8, int> = 0> __keep const char* f(); ==> f() -> char const*
        template <class T> concept C = requires(T t) { t.f(); }; template <class T> Box(T) -> Box<T>; int x; ==> x: int | C = ?
        void f(void) = delete("why"); ==> f() -> void deleted
        [[noreturn]] unsigned long long f(long int, signed char, Concept auto x); ==> f(long, signed char, auto x) -> unsigned long long cold
        "#,
    );
}

#[test]
fn variables_and_aliases() {
    check_declarations(
        "",
        r#"
        void (A::*m)(int); ==> m: void(int) A::*
        const char* const names[3], *other; ==> names: char const* const[] | other: char const*
        int (*row)[3]; ==> row: int[]*
        Timer timer(start); ==> timer(start) -> Timer ambiguous | timer: Timer ambiguous initialized
        const Handle Handle::none(0, 0); ==> Handle::none: Handle const initialized
        Map<int, B<2>> a = make<int, 2>(), b; ==> a: Map<int, B<2>> initialized | b: Map<int, B<2>>
        template <class T> using P = typename T::template Q<int>::type; ==> P = T::Q<int>::type
        typedef int Function(char), (Other)(int); ==> Function = int(char) | Other = int(int)
        namespace fs = std::filesystem; ==> fs = std::filesystem
        Bind<&Door::open, 2 + N> bound; ==> bound: Bind<value["Door", "open"], value["N"]>
        "#,
    );
}

#[test]
fn macros_that_nothing_defines_are_seen_through() {
    check_declarations(
        "",
        r#"
        class API Roller : public Brush {}; ==> class Roller : Brush exported
        class LIB_API DB {}; ==> class DB exported
        class DEPRECATED("old") lib_EXPORT Roller FINAL : public Brush {}; ==> class Roller : Brush exported
        struct S { int tip() NOEXCEPT_IF(true) override; }; ==> class S | S.tip() -> int override
        struct S { API S(); API virtual ~S(); API Shape* WINAPI make(); }; ==> class S | S.S() | S.~S() virtual | S.make() -> Shape*
        struct S { DB db GUARDED_BY(mutex); void f() REQUIRES(mutex) = 0; }; ==> class S | S.f() -> void pure | S.db: DB
        API Shape::Shape(_In_ int x) {} API const Status open(); ==> Shape::Shape(int x) {} | open() -> Status const
        EXTERN(int) count(); STACK_OF(X509)* chain; ==> count() -> ? | chain: ?*
        EXTERN template class API Box<int>; API template <class T> void f(); ==> f() -> void
        BEGIN_NAMESPACE inline namespace v2 { int x; } ==> v2.x: int
        BEGIN_NAMESPACE class A {}; END_NAMESPACE ==> class A
        struct S { FIELDS MORE_FIELDS }; struct T { int x; MORE }; ==> class S | class T incomplete | S.MORE_FIELDS: FIELDS | T.x: int
        "#,
    );
}

#[test]
fn an_unknown_macro_puts_just_its_arguments_in_doubt() {
    let project = Project::of(
        "struct Shape : Base {\n  NO_COPY(Shape);\n  MOCK(area)\n  void draw();\n};\nSCENARIO(Fixture, warm) { run(); }\nstruct Next : Shape {};",
    );
    assert_eq!(project.classes("main.cpp"), ["class Shape : Base incomplete", "class Next : Shape"]);
    assert_eq!(project.bodies("main.cpp"), ["run()"]);
    assert!(project.is_doubted("area", Effects::OVERRIDE) && project.is_doubted("Fixture", Effects::EXTEND));
    assert!(!project.is_doubted("Shape", Effects::EXTEND));
    for name in ["Base", "draw", "run"] {
        assert!(!project.is_doubted(name, Effects::all()), "{name}");
    }
}

#[test]
fn an_unknown_macro_in_a_body_may_derive_from_a_name_that_it_is_given() {
    let project = Project::of("void f() { LOCAL_FAKE(geo::Shape, area); CHECK(Figure::count() > 0); x = SIZE(Box); }");
    assert!(project.is_doubted("Shape", Effects::EXTEND));
    assert!(!project.is_doubted("Figure", Effects::all()) && !project.is_doubted("Box", Effects::all()));
}

#[test]
fn a_method_that_is_named_only_in_a_type_is_used() {
    let project = Project::of("using Area = decltype(shape->area());\nstatic_assert(is_const<&Shape::size>);");
    assert!(project.is_doubted("area", Effects::CALL));
    assert_eq!(project.bodies("main.cpp"), [r#"is_const<value["Shape", "size"]>"#]);
}

#[test]
fn initializers_and_default_arguments_are_bodies() {
    let project = Project::of("int a = 1, b = p->f(), c{q.g()};\nvoid f(int x = A::B, int y = 2, T z = make<1, 2>());");
    assert_eq!(project.bodies("main.cpp"), [" = p->f()", "{q.g()}", "A::B", "make<1, 2>()"]);
}

#[test]
fn final_goes_where_the_compiler_takes_it() {
    let marked = "#define NOTHROW(x) noexcept(x)\n#define PLAIN virtual void made();\n\
        template <> struct API S<int>^ : B { virtual int a() const noexcept^ = 0; auto b() -> int^ override;\n\
        virtual void c()^ __attribute__((cold)); virtual void d() NOTHROW(true)^; virtual void e() UNKNOWN; PLAIN };";
    let text = marked.replace('^', "");
    let project = Project::of(&text);
    let found = positions(&project.db, project.file("main.cpp")).unwrap();
    let offsets =
        found.classes.iter().map(|it| it.final_offset).chain(found.functions.iter().map(|it| it.final_offset));
    let mut again = text.clone();
    Vec::from_iter(offsets.flatten()).into_iter().rev().for_each(|offset| again.insert(offset as usize, '^'));
    assert_eq!(again, marked);
    assert_eq!(&text[found.functions[0].position.whole.range()], "virtual int a() const noexcept = 0;");
    let made = found.functions[5].position;
    assert_eq!((&text[made.name.range()], made.is_written), ("PLAIN", false));
}

#[test]
fn files_read_the_same_however_they_are_saved() {
    let text = "#define A(x) \\\n  struct x : B {};\n// a comment \\\nstruct Hidden {};\nA(C)\nauto s = R\"x(\n#if\n)\" })x\"; int n = 1'000;\n";
    let expected = ["class C : B", "s: auto initialized", "n: int initialized"];
    for saved in [text.to_owned(), text.replace('\n', "\r\n"), text.replace('\n', "\r"), format!("\u{feff}{text}")] {
        check_outline(&saved, &expected);
    }
    for blank in ["\u{a0}", "\u{3000}", "\u{200b}"] {
        check_outline(
            &"struct Café : public B {}; int n = 1 ;".replace(' ', blank),
            &["class Café : B", "n: int initialized"],
        );
    }
}

#[test]
fn a_c_file_declares_nothing_unless_it_is_cpp() {
    let project = Project::new(&[
        ("a.c", "struct class { int new; }; int f(a) int a; { read(a); }"),
        ("b.c", "struct B : A {};"),
        ("c.c", "template <class T> void Box<T>::f() {}"),
    ]);
    assert_eq!(project.outline("c.c"), ["Box<T>::f() -> void {}"]);
    assert_eq!((project.outline("a.c"), project.outline("b.c")), (vec![], vec!["class B : A".to_owned()]));
    assert!(!project.is_doubted("read", Effects::all()));
}
