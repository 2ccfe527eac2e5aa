// Each body returns a number of its own, so the assembly of a function shows which were inlined into it.
#include "forecasts.h"

struct None { virtual int get() const; };
struct One { virtual int get() const { return 1101; } };
struct Final final : None { int get() const override { return 1201; } };
struct Two { virtual int get() const { return 1301; } };
struct TwoB : Two { int get() const override { return 1302; } };
struct Four { virtual int get() const { return 1401; } };
struct FourB : Four { int get() const override { return 1402; } };
struct FourC : Four { int get() const override { return 1403; } };
struct FourD : Four { int get() const override { return 1404; } };
struct Unseen { virtual int get() const; };
struct Late : Early { int get() const override { return 1601; } };
namespace {
struct Inner { virtual int get() const = 0; };
struct InnerB : Inner { int get() const override { return 1501; } };
}
static Inner* volatile hidden;

extern "C" {
int direct(const Final& it) { return it.get(); }  // direct
int one(const One& it) { return it.get(); }  // one
int two(const Two& it) { return it.get(); }  // two
int four(const Four& it) { return it.get(); }  // four
int unseen(const Unseen& it) { return it.get(); }  // unseen
int anonymous() { return hidden->get(); }  // anonymous
int header(const Early& it) { return ask(it); }
int made() { TwoB object; const Two& it = object; return it.get(); }  // made
void make() { hidden = new InnerB; }
}
