// Mixes a few hundred voices into one signal.
#include <cstdio>
#include <memory>
#include <vector>

struct Voice {
  virtual ~Voice() = default;
  virtual int sample(int time) const = 0;
  virtual bool is_tuned() const { return true; }
};

struct Saw : Voice {
  explicit Saw(int pitch) : pitch(pitch) {}
  int sample(int time) const override { return (time * pitch) & 255; }
  int pitch;
};

struct Pulse : Voice {
  int sample(int time) const override { return time & 64; }
};

struct Noise : Voice {
  int sample(int time) const override { return (time * 48271LL) % 251; }
  bool is_tuned() const override { return false; }
};

long long mix(const std::vector<std::unique_ptr<Voice>>& voices, int time) {
  long long level = 0;
  for (const auto& voice : voices) {
    level += voice->sample(time);  // devirt: max-targets(3)
  }
  return level;
}

int main() {
  std::vector<std::unique_ptr<Voice>> voices;
  for (int pitch = 1; pitch <= 400; ++pitch) voices.push_back(std::make_unique<Saw>(pitch));
  voices.push_back(std::make_unique<Pulse>());
  voices.push_back(std::make_unique<Noise>());
  long long sum = 0;
  for (int time = 0; time < 1000000; ++time) sum += mix(voices, time);
  std::printf("%lld\n", sum);
}
