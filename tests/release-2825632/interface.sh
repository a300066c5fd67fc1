#!/usr/bin/env bash
# Every flag with its values, default and variable, and the place of every CSV column and JSON field.
set -euo pipefail

for command in fuzz check generate solve validate show solvers init export audit merge completions; do
    # An entry of the help has several lines, so they are joined first.
    pipefuzz $command --help | awk -v command=$command '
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
            count = split(entry, values, /\[choice /)
            for (each = 2; each <= count; each++) print flag " accepts " substr(values[each], 1, index(values[each], ":") - 1)
        }
        /^  (-[a-zA-Z],|   ) --/ { finish(); entry = $0; next }
        /^ +- [a-z]+:/ && entry { entry = entry " [choice " $2 "]"; next }
        (/^   / || /^$/) && entry { entry = entry " " $0; next }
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
pipefuzz generate --seed 1 --format jsonl --details | fields 'generate --details'
pipefuzz check --solver faulty/never-plus --out class > /dev/null 2>&1 || (($? == 1))
head -n 1 class/results.csv | tail -c +4 | tr , '\n' | numbered 'results.csv column'
(cd class && find . -type f | LC_ALL=C sort | sed 's/^/check --out writes /')
pipefuzz solvers | sed 's/ .*//; s/^/solvers lists /'
