#!/usr/bin/env python3
"""Prints, for each corpus, the share of calls with one target by each proof, as rows of a Markdown table."""

import argparse
from collections import Counter
from pathlib import Path

import corpus as corpora
from accuracy import records
from corpus import Fact

PROOFS = ("language", "hierarchy", "instantiation", "flow")


def has_one_target(site: Fact) -> bool:
    return site["verdict"] in ("direct", "monomorphic")


def row(name: str, sites: list[Fact]) -> str:
    """Only calls of the project's own methods count: a library's have no list to shorten."""
    ours = [site for site in sites if site["method"] and site["method"]["path"]]
    ones = Counter(site["proof"] for site in ours if has_one_target(site))
    gained = ones["instantiation"] + ones["flow"]
    several = gained + sum(site["verdict"] in ("polymorphic", "megamorphic") for site in ours)
    shares = " | ".join(f"{ones[proof] / len(ours):.1%}" for proof in PROOFS)
    return f"| {name} | {len(ours):,} | {shares} | {gained:,} of {several:,} ({gained / max(several, 1):.1%}) |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="corpora; by default all that are scored")
    parser.add_argument("--devirt", type=Path, default=Path("target/release/devirt"))
    arguments = parser.parse_args()
    listed = corpora.load(corpora.HERE / "corpora.toml")
    for name in arguments.names or [name for name, corpus in listed.items() if corpus.scored]:
        print(row(name, records(arguments.devirt, listed[name], "sites")), flush=True)


if __name__ == "__main__":
    main()
