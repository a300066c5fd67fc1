#!/usr/bin/env bash
# Every flag with its values, default and variable, and the place of every CSV column and JSON field.
set -euo pipefail

for command in fuzz check generate solve validate show solvers export audit merge completions; do
    # An entry of the short help may wrap, so its lines are joined first.
    pipefuzz $command -h | awk -v command=$command '
        function tag(name,   start, rest) {
            start = index(entry, "[" name ": ")
            rest = substr(entry, start + length(name) + 3)
            return start ? substr(rest, 1, index(rest, "]") - 1) : ""
        }
        function finish(   flag, count, each, values) {
            gsub(/ +/, " ", entry)
            if (!match(entry, /--[a-z-]+/)) return
            flag = command " " substr(entry, RSTART, RLENGTH)
            print flag (substr(entry, RSTART + RLENGTH, 2) == " <" ? " takes a value" : " takes no value")
            if (entry ~ /^ -[a-zA-Z],/) print flag " is short as " substr(entry, 2, 2)
            if (tag("default") ~ /^[^ ]+$/) print flag " has the default " tag("default")
            if (split(tag("env"), values, "=")) print flag " reads " values[1]
            count = split(tag("possible values"), values, ", ")
            for (each = 1; each <= count; each++) print flag " accepts " values[each]
        }
        /^  (-[a-zA-Z],|   ) --/ { finish(); entry = $0; next }
        /^   / && entry { entry = entry " " $0; next }
        { finish(); entry = "" }
        END { finish() }'
done

numbered() { awk -v what="$1" '{ print what " " NR " is " $0 }'; }
fields() { grep -o '"[a-z_]*": ' | tr -d '": ' | numbered "$1 field"; }

pipefuzz fuzz --seed 1 --cases 9 --per-case --out run > /dev/null
pipefuzz export --format plain --cases 2 --out exported > /dev/null
for file in run/*.csv exported/info/manifest.csv; do
    head -n 1 "$file" | tr , '\n' | numbered "${file##*/} column"
done
grep -o '"[a-z_-]*": ' run/run.json | tr -d '": ' | LC_ALL=C sort -u | sed 's/^/run.json has /'
pipefuzz generate --seed 1 --format jsonl | fields 'generate --format jsonl'
{ pipefuzz check --json --solver faulty/never-plus || (($? == 1)); } | fields 'check --json'
pipefuzz solvers | sed 's/ .*//; s/^/solvers lists /'
