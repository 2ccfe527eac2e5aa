"""Times the README's two commands, as on a fresh clone. The crates are downloaded first."""

import tempfile
from pathlib import Path

import corpus as corpora
from measuring import measure, show


def time_building(repository: Path) -> None:
    print("building")
    manifest = repository / "Cargo.toml"
    corpora.run("cargo", "fetch", "--locked", cwd=repository)
    with tempfile.TemporaryDirectory(dir=corpora.CACHE) as scratch:
        common = ["--locked", "--target-dir", f"{scratch}/target"]
        install = ["cargo", "install", "--path", f"{repository}/server/devirt", "--root", scratch]
        show("cargo install", measure([*install, *common]))
        show("cargo test", measure(["cargo", "test", "--workspace", "--manifest-path", manifest, *common]))
