// pybind11 and nanobind. A trampoline's override hands the call to Python, whose classes may do anything with it.

#pragma devirt preferred

#define PYBIND11_MODULE(name, variable, ...) void pybind11_init_##name(::pybind11::module_& variable)
#define PYBIND11_EMBEDDED_MODULE(name, variable, ...) void pybind11_init_##name(::pybind11::module_& variable)
#define PYBIND11_TYPE(...) __VA_ARGS__
#define PYBIND11_OVERRIDE_PURE(result, base, name, ...) \
  __devirt_extends(base) __devirt_calls(name) return ::pybind11::call(__VA_ARGS__)
#define PYBIND11_OVERRIDE(result, base, name, ...) PYBIND11_OVERRIDE_PURE(, base, name, __VA_ARGS__)
#define PYBIND11_OVERRIDE_NAME(result, base, text, name, ...) PYBIND11_OVERRIDE_PURE(, base, name, __VA_ARGS__)
#define PYBIND11_OVERRIDE_PURE_NAME(result, base, text, name, ...) PYBIND11_OVERRIDE_PURE(, base, name, __VA_ARGS__)
#define PYBIND11_OVERLOAD(result, base, name, ...) PYBIND11_OVERRIDE_PURE(, base, name, __VA_ARGS__)
#define PYBIND11_OVERLOAD_PURE(result, base, name, ...) PYBIND11_OVERRIDE_PURE(, base, name, __VA_ARGS__)

#define NB_MODULE(name, variable) void nanobind_init_##name(::nanobind::module_& variable)
#define NB_TRAMPOLINE(base, count) __devirt_extends(base) using NBBase = base
#define NB_OVERRIDE(name, ...) __devirt_calls(name) return ::nanobind::call(__VA_ARGS__)
#define NB_OVERRIDE_PURE(name, ...) __devirt_calls(name) return ::nanobind::call(__VA_ARGS__)
