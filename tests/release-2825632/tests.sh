#!/usr/bin/env bash
# A digest of the inputs that each `export` command writes. The arguments name the sets, and none stands for all.
set -euo pipefail
here=$(dirname "$0")
digest() {
    local name=$1
    pipefuzz export --format plain --out "$name" "${@:2}" > /dev/null 2>&1
    echo "$(find "$name" -name '*.in' | LC_ALL=C sort | xargs cat | sha256sum | cut -c 1-32) $name"
}

(($#)) || set -- default task strict loose task-selection-1
for name in "$@"; do
    case $name in
        default) digest "$name" --selection 2 ;;
        strict) digest "$name" --selection 2 --profile strict --seed 7 --cases 10 ;;
        loose) digest "$name" --selection 2 --profile loose --seed 1 --cases 120 ;;
        task) digest "$name" --task "$here/task.toml" ;;
        task-selection-1) digest "$name" --task "$here/task.toml" --selection 1 ;;
    esac
done
