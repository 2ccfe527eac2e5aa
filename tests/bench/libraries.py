"""Times a project that is nothing but includes of a large library."""

import json
import tempfile
from pathlib import Path

import corpus as corpora
from measuring import measure, show

SOURCE = """#include <boost/asio.hpp>
#include <boost/log/trivial.hpp>
#include <boost/spirit/include/qi.hpp>

struct Handler { virtual ~Handler() = default; virtual int handle() = 0; };
struct Echo : Handler { int handle() override { return 1; } };

int main() {
  boost::asio::io_context context;
  Echo echo;
  BOOST_LOG_TRIVIAL(info) << static_cast<Handler&>(echo).handle();
  return static_cast<int>(context.run());
}
"""


def time_includes(devirt: Path, boost: corpora.Corpus, runs: int) -> None:
    print("libraries")
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        (root / "main.cpp").write_text(SOURCE)
        command = {"directory": scratch, "file": "main.cpp", "arguments": ["c++", f"-I{boost.root}", "main.cpp"]}
        (root / "compile_commands.json").write_text(json.dumps([command]))
        show("13 lines that include Boost", measure([devirt, "check", root], runs))
