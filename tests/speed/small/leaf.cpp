// Calls through a class that has no subclass, but does not say so.
#include <cstdio>
#include <vector>

struct Body {
  virtual int mass() const = 0;
};
struct Particle : Body {
  int grams = 2;
  int mass() const override { return grams; }
};

__attribute__((noinline)) long weigh(const std::vector<Particle*>& particles) {
  long sum = 0;
  for (const Particle* particle : particles) {
    sum += particle->mass();
  }
  return sum;
}

int main() {
  std::vector<Particle> storage(500);
  std::vector<Particle*> particles;
  for (Particle& particle : storage) particles.push_back(&particle);
  long sum = 0;
  for (int round = 0; round < 300000; ++round) {
    storage[round % 500].grams = round % 7;
    sum += weigh(particles);
  }
  std::printf("%ld\n", sum);
}
