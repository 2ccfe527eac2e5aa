// A private member that is declared as a base, and only ever holds one class.
#include <cstdio>
#include <memory>

struct Hash {
  virtual ~Hash() = default;
  virtual unsigned of(unsigned key) const = 0;
};
struct Shifting : Hash {
  unsigned of(unsigned key) const override { return key ^ (key >> 7); }
};
struct Identity : Hash {
  unsigned of(unsigned key) const override { return key; }
};
struct Doubling : Hash {
  unsigned of(unsigned key) const override { return 2 * key; }
};
struct Constant : Hash {
  unsigned of(unsigned) const override { return 0; }
};

class Table {
 public:
  Table() : hash_(std::make_unique<Shifting>()) {}
  unsigned bucket(unsigned key) const { return hash_->of(key) % 1024; }

 private:
  std::unique_ptr<Hash> hash_;
};

__attribute__((noinline)) unsigned spread(const Table& table, unsigned first) {
  unsigned sum = 0;
  for (unsigned i = 0; i < 1024; ++i) sum += table.bucket(first + i);
  return sum;
}

int main() {
  Table table;
  unsigned sum = 0;
  for (unsigned round = 0; round < 100000; ++round) sum += spread(table, 31 * round);
  std::printf("%u\n", sum);
}
