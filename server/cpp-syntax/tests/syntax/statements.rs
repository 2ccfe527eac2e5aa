//! Bodies.

use crate::support::*;

#[test]
fn operators_group_as_in_the_language() {
    check_statements(
        "",
        r#"
        a = b += c ? d : e = f; ==> (a = (b += (c ? d : (e = f))))
        x = a || b && c | d ^ e & f == g < h << i + j * k; ==> (x = (a || (b && (c | (d ^ (e & (f == (g < (h << (i + (j * k)))))))))))
        *p++ = -a.b->c[1] - b - c, d; ==> (((* (++ p)) = (((- (a.b->c [] #int)) - b) - c)) , d)
        x = a ? b : c ? d : e; ==> (x = (a ? b : (c ? d : e)))
        x = a >> 2; x >>= b >= c; ==> (x = (a >> #int)); (x >>= (b >= c))
        x = not a and b; ==> (x = ((! a) && b))
        (p->*m)(); p->*m = 1; ==> (p ->* m)(); ((p ->* m) = #int)
        return c ? throw 1 : 2; ==> return (c ? (throw #int) : #int)
        delete[] p; ::delete q->r; co_await s; ==> (delete[] p); (delete q->r); (co_await s)
        return (f(args) + ...) * (... && more); ==> return (f(args) * more)
        g(std::forward<T>(args)...); ==> g(std::forward<T>(args)...)
        "#,
    );
}

#[test]
fn angle_brackets_are_told_from_comparisons() {
    check_statements(
        "",
        r#"
        p->g<3>(x); ==> p->g<3>(x)
        p.template get<A<B>>(); ==> p.get<A<B>>()
        return a < p->n() || b > (c); ==> return ((a < p->n()) || (b > c))
        f(a < b, c > d); ==> f((a < b), (c > d))
        x = i < n >> 1; ==> (x = (i < (n >> #int)))
        if (t < low || t > high) {} ==> If[((t < low) || (t > high)); {}]
        for (; i < n; ++i) {} ==> Loop[(i < n); (++ i); {}]
        x = is_same_v<A, B> ? Box<int>{1} : Box<int>::none; ==> (x = (is_same_v<A, B> ? make Box<int>{#int} : Box<int>::none))
        "#,
    );
}

#[test]
fn declarations_are_told_from_expressions() {
    check_statements(
        "",
        r#"
        T v(x); T w(g(y)); ==> let v: T(x); let w: T(g(y))
        a * b; a & c = d; ==> let b: a*; let c: a& = d
        ready && run(task); T(x); ==> (ready && run(task)); T(x)
        if (a * b) {} else if (T* p = f()) {} else g(); ==> If[(a * b); {}; let p: T* = f(); {}; {g()}]
        if (auto [a, b] = f(); a) {} ==> If[let a,b: auto = f(); a; {}]
        static const std::map<int, T*> m{{1, p}}, *n; ==> let m: std::map<int, T*> const{{#int, p}}; let n: std::map<int, T*> const*
        int (Door::*act)() = &Door::open; ==> let act: int() Door::* = (& Door::open)
        void helper(int); T other(); extern int count; ==> let count: int
        at(*key)(1); ==> at((* key))(#int)
        if ([[maybe_unused]] auto* p = q) {} ==> If[let p: auto* = q; {}]
        struct L : B {} l; typedef L M; using N = M*; enum E { X, Y }; ==> class#0; let l: class#0; M = L; N = M*; enum E["X", "Y"]
        "#,
    );
}

#[test]
fn operands() {
    check_statements(
        "",
        r#"
        this->operator()(1); p->Base::f(); p->~T(); ==> this->operator()(#int); p->Base::f(); p->~T()
        auto p = new int*[n]; new (at) T{1}; ==> let p: auto = new int*[] with n; new T{#int} with at
        auto x = typename T::X(2); ==> let x: auto = make T::X(#int)
        auto l = [x{1}, &y, &z = w]<class T>(T t) mutable noexcept -> int { g(); }; ==> let l: auto = [let x: auto{#int}, let z: auto& = w](T t){g()}
        A a{.x = 1, .y{2}}; ==> let a: A{.x = #int, .y = {#int}}
        x = (T*)p + (T)q + (a)*b + (T)(c); ==> (x = ((((p as T*) + (q as T)) + (a * b)) + T(c)))
        x = static_cast<const T&>(*p).f(); ==> (x = ((* p) as T const&).f())
        f(sizeof(int*), sizeof p, typeid(*p), noexcept(g())); ==> f(unevaluated(), unevaluated(p), typeid((* p)), unevaluated(g()))
        f("%" PRIu64 "x", 'c', 0, 1u, 0xFFul, 1.5f, 1e3, 10ms, nullptr); ==> f(#String, #char, #Zero, #unsigned int, #unsigned long, #float, #double, #UserDefined, #Null)
        x = ({ g(); 1; }); ==> (x = ({g(); #int}))
        "#,
    );
}

#[test]
fn control() {
    check_statements(
        "",
        r#"
        if consteval { a(); } else { b(); } if constexpr (c) [[likely]] d(); ==> If[{a()}; {b()}]; If[c; {d()}]
        switch (0) case 0: default: a(); ==> Switch[#Zero; {a()}]
        for (auto& [k, v] : m) v->f(); ==> For[let k,v: auto& = m; {v->f()}]
        for (auto all = g(); T* p : all) {} ==> Loop[let all: auto = g(); For[let p: T* = all; {}]]
        do a(); while (b); again: goto again; ==> Loop[{a()}; b]
        try { a(); } catch (const E& e) { b(); } catch (...) {} ==> Try[{a()}; Catch[let e: E const&; {b()}]; Catch[{}]]
        "#,
    );
}

#[test]
fn what_is_not_understood_costs_one_statement_or_argument() {
    check_statements(
        "",
        r#"
        a(); b c d e; f(); ==> a(); ?[b c d e]; f()
        MACRO(p->f(), T x = y); ==> MACRO(p->f(), ?[T x y])
        g(p->, q->h()); ==> g(?[p], q->h())
        FOR_EACH(x, all) { x->f(); } ==> FOR_EACH(x, all); {x->f()}
        "#,
    );
}

#[test]
fn a_constructor_has_its_initializers() {
    let project = Project::of("S::S() : Base<int, 2>(p->f()), list{1}, Ts(x)... { g(); }");
    assert_eq!(project.bodies("main.cpp"), [":Base<int, 2>(p->f()) :list{#int} :Ts(x) g()"]);
}
