#!/usr/bin/env bash
# A digest of the puzzles that each `generate` command prints, for the flags that came with this release.
set -euo pipefail
digest() { echo "$(pipefuzz generate --format jsonl --details "$@" 2> /dev/null | sha256sum | cut -c 1-32) generate $*"; }

digest --seed 1 --cases 2000
digest --seed 1 --cases 2000 --part 1/5
digest --seed 2 --cases 2000 --part 0/3 --unique --rows 3..4 --cols 4
digest --seed 3 --cases 576 --unique --rows 3 --cols 3
digest --exhaustive --rows 3 --cols 4 --part 6/7
