#!/usr/bin/env bash
# A digest of the puzzles that each of many `generate` commands prints.
set -euo pipefail
# A release may add fields after the old ones.
without_later_fields() { sed 's/, "crossings": .*}/}/'; }
digest() { echo "$(pipefuzz generate --format jsonl "$@" 2> /dev/null | without_later_fields | sha256sum | cut -c 1-32) generate $*"; }

for profile in strict statement loose; do
    digest --profile $profile --seed 1 --cases 5000
    digest --profile $profile --seed 18446744073709551615 --start 1000000 --rows 20..300 --cols 1..300 --cases 50
    digest --profile $profile --seed 2 --rows 3 --cols 4 --unique --cases 2000
    for shape in walk short winding spiral serpentine border weave tangle; do
        digest --profile $profile --seed 3 --shape $shape --cases 2000
    done
    digest --profile $profile --exhaustive --cases 500000
done
digest --details --seed 1 --cases 2000
digest --details --seed 3 --cases 576 --unique --rows 3 --cols 3
