// Fills a database in memory, then scans it and reads keys at random.
#include <cstdio>
#include <memory>
#include <string>

#include "helpers/memenv/memenv.h"
#include "leveldb/db.h"
#include "leveldb/env.h"

static std::string key(unsigned number) { return "key" + std::to_string(1000000 + number * 7919 % 50000); }

int main() {
  leveldb::Options options;
  options.env = leveldb::NewMemEnv(leveldb::Env::Default());
  options.create_if_missing = true;
  options.write_buffer_size = 1 << 20;
  leveldb::DB* opened;
  if (!leveldb::DB::Open(options, "/db", &opened).ok()) return 1;
  std::unique_ptr<leveldb::DB> db(opened);
  for (unsigned i = 0; i < 50000; ++i) db->Put({}, key(i), std::string(20 + i % 40, 'x'));
  db->CompactRange(nullptr, nullptr);
  long sum = 0;
  for (int round = 0; round < 40; ++round) {
    std::unique_ptr<leveldb::Iterator> cursor(db->NewIterator({}));
    for (cursor->SeekToFirst(); cursor->Valid(); cursor->Next()) sum += cursor->key().size() + cursor->value().size();
  }
  std::string value;
  for (unsigned i = 0; i < 50000; ++i) sum += db->Get({}, key(3 * i), &value).ok() ? value.size() : 0;
  std::printf("%ld\n", sum);
}
