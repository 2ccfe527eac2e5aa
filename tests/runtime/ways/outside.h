// A library that the compiler sees and devirt does not. Its bodies return 0, which is no line of a scene.
#pragma once

#define OUTSIDE_BODY(name) int name() { return 0; }
#define OUTSIDE_BODIES OUTSIDE_BODY(act) OUTSIDE_BODY(own)
#define outside_body(name) OUTSIDE_BODY(name)
#define OUTSIDE_DERIVE(name, base) struct name : base
#define OUTSIDE_PARENT(base) public base
#define OUTSIDE_NEW(type) new type
#define OUTSIDE_ASSIGN(to, from) to = from
#define OUTSIDE_CALL(it) it->extra()

namespace outside {
template <class T> using Same = T;
template <class T> using ParentOf = typename T::Parent;
template <class T> struct Mixin : T {};
template <class T> struct Overriding : T { OUTSIDE_BODIES };
template <class T> T* extend() { return new Overriding<T>; }
template <class T> T* extend_like(const T&) { return extend<T>(); }
template <class T> struct Traits;
template <class T> struct Traits<T*> { using Pointee = T; };
template <class T> struct Holder { Overriding<T> it; };
struct Factory {
  template <class T> T* build() { return extend<T>(); }
  template <class T> operator T*() { return extend<T>(); }
};
inline void* forge() {
  struct Slots {
    virtual ~Slots() {}
    virtual int first() { return 0; }
    virtual int second() { return 0; }
    virtual int third() { return 0; }
    virtual int fourth() { return 0; }
  };
  return new Slots;
}

template <class T> T* create() { return new T; }
template <class T> void fill(T*& it) { it = new T; }

template <class T> T same(T it) { return it; }
template <class T> void assign(T& to, T from) { to = from; }
template <class T, class V> void set_slot(T& it, V value) { it.slot = value; }
template <class T, class V> void notify(T& it, V value) { it.notify(value); }

template <class T> int call(T& it) { return it.extra(); }
template <class T> int call_first(T& all) { return all[0]->extra(); }
template <class T> struct Caller { T* it; int operator()() { return it->extra(); } };
template <class T> struct Curious { int start() { return static_cast<T*>(this)->extra(); } };
template <class F> int call_result(F function) { return function()->extra(); }
template <class T> int call_inside(T& it) { return it.inside->extra(); }
template <class T> int call_new() { return T().extra(); }
struct Sink { template <class T> int operator<<(T* it) { return it->extra(); } };

template <class T, class U> bool is(U* it) { return dynamic_cast<T*>(it); }
template <class T> void* whole(T* it) { return dynamic_cast<void*>(it); }
}
