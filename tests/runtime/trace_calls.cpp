// Linked into a program built with -finstrument-functions: appends each distinct pair of call site and callee to the
// file that CALL_TRACE names, as two hexadecimal addresses.

#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

namespace {
constexpr std::uint64_t kSlots = 1 << 22;
// The program is not position-independent, so an address of its own fits in 32 bits.
std::atomic<std::uint64_t> seen[kSlots];
}  // namespace

extern "C" __attribute__((no_instrument_function)) void __cyg_profile_func_enter(void* callee, void* site) {
  const auto from = reinterpret_cast<std::uint64_t>(site), to = reinterpret_cast<std::uint64_t>(callee);
  if ((from | to) >> 32) return;
  const std::uint64_t pair = from << 32 | to;
  for (std::uint64_t slot = pair * 0x9E3779B97F4A7C15 >> 42;; slot = (slot + 1) % kSlots) {
    std::uint64_t found = seen[slot].load(std::memory_order_relaxed);
    if (found == pair) return;
    if (found == 0 && seen[slot].compare_exchange_strong(found, pair)) break;
  }
  static std::FILE* const trace = std::fopen(std::getenv("CALL_TRACE"), "a");
  // The return address belongs to the instruction after the call.
  std::fprintf(trace, "0x%lx 0x%lx\n", from - 1, to);
  std::fflush(trace);
}

extern "C" __attribute__((no_instrument_function)) void __cyg_profile_func_exit(void*, void*) {}
