#!/bin/sh
# Installs the tools that record evidence, on Debian and as root: JDK 17, valgrind, perf and Clang from Debian, and
# JDK 25 and g++ 16 from conda-forge, into the folder that DEVIRT_TOOLS names.
set -eu
tools=${DEVIRT_TOOLS:-$HOME/.cache/devirt-tools}
packages="openjdk-17-jdk-headless valgrind linux-perf g++ clang-19 lld-19 llvm-19 libclang-rt-19-dev"

# shellcheck disable=SC2086
dpkg -s $packages >/dev/null 2>&1 || { apt-get update -q && apt-get install -qy $packages; }
[ -x "$tools/bin/g++" ] && [ -x "$tools/bin/javac" ] || micromamba create -qy -p "$tools" -c conda-forge gxx=16 openjdk=25
