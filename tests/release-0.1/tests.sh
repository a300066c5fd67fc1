#!/usr/bin/env bash
# A digest of the inputs that each of many `export` commands writes.
set -euo pipefail
digest() {
    rm -rf exported
    pipefuzz export --format plain --out exported "$@" > /dev/null
    echo "$(cat exported/*.in | sha256sum | cut -c 1-32) export $*"
}

for profile in strict statement loose; do
    for seed in 2931 7; do
        for cases in 50 120; do
            digest --profile $profile --seed $seed --cases $cases
        done
    done
    digest --profile $profile --coverage-only
done
