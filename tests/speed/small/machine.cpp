// A program of three kinds of instruction, each called as a statement.
#include <cstdio>
#include <vector>

struct State {
  unsigned value = 1, steps = 0;
};
struct Instruction {
  virtual void run(State& state) const = 0;
};
struct Add : Instruction {
  unsigned amount = 7;
  void run(State& state) const override { state.value += amount; }
};
struct Flip : Instruction {
  unsigned mask = 0x55;
  void run(State& state) const override { state.value ^= mask; }
};
struct Count : Instruction {
  void run(State& state) const override { ++state.steps; }
};

void execute(const std::vector<const Instruction*>& program, State& state) {
  for (std::size_t i = 0; i < program.size(); ++i) {
    program[i]->run(state);
  }
}

int main() {
  Add add;
  Flip flip;
  Count count;
  const Instruction* kinds[] = {&add, &flip, &count};
  std::vector<const Instruction*> program;
  for (int i = 0; i < 300; ++i) program.push_back(kinds[i % 3]);
  State state;
  for (int round = 0; round < 300000; ++round) execute(program, state);
  std::printf("%u %u\n", state.value, state.steps);
}
