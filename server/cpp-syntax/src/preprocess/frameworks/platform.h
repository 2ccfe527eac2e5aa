// What compilers, the standard library and the common platforms define.

#define assert(...) ((void)(__VA_ARGS__))
#define offsetof(type, ...) ((unsigned long)&((type*)0)->__VA_ARGS__)
#define __builtin_offsetof(type, ...) ((unsigned long)&((type*)0)->__VA_ARGS__)
#define va_arg(list, ...) (*(__VA_ARGS__*)(list))
#define __builtin_va_arg(list, ...) (*(__VA_ARGS__*)(list))
#define _Pragma(text)
#define __pragma(...)
#define __FILE__ ""
#define __DATE__ ""
#define __TIME__ ""
#define __FUNCTION__ ""
#define __PRETTY_FUNCTION__ ""
#define __func__ ""
#define __BEGIN_DECLS extern "C" {
#define __END_DECLS }
#define __THROW
#define __try try
#define __except(...) catch (...)
#define __finally catch (...)

// COM
#define STDMETHOD(name) virtual HRESULT name
#define STDMETHOD_(result, name) virtual result name
#define STDMETHODIMP HRESULT
#define STDMETHODIMP_(result) result
#define STDMETHODCALLTYPE

// Boost, beyond its tests
#define BOOST_FOREACH(variable, ...) for (variable : __VA_ARGS__)
#define BOOST_REVERSE_FOREACH(variable, ...) for (variable : __VA_ARGS__)
#define BOOST_OVERRIDE override
#define BOOST_FINAL final
#define BOOST_NOEXCEPT noexcept
#define BOOST_CLASS_EXPORT(type) __devirt_constructs(type)
#define BOOST_CLASS_EXPORT_IMPLEMENT(type) __devirt_constructs(type)
#define BOOST_CLASS_EXPORT_GUID(type, key) __devirt_constructs(type)

// cereal
#define CEREAL_REGISTER_TYPE(...) __devirt_constructs(__VA_ARGS__)
#define CEREAL_REGISTER_TYPE_WITH_NAME(type, name) __devirt_constructs(type)
#define CEREAL_REGISTER_POLYMORPHIC_RELATION(base, derived)
#define CEREAL_CLASS_VERSION(type, version)

// Google Benchmark
#define BENCHMARK_F(fixture, name) \
  struct fixture##_##name##_Benchmark : fixture { void BenchmarkCase(::benchmark::State&) override; }; \
  static fixture##_##name##_Benchmark fixture##_##name##_instance; \
  void fixture##_##name##_Benchmark::BenchmarkCase
#define BENCHMARK_DEFINE_F(fixture, name) BENCHMARK_F(fixture, name)
