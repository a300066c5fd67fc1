#!/bin/sh
head -c 3000000 /dev/zero >&2
awk 'NR == 2 { printf "  1\t%d\r\n-", index($0, ".") }' /dev/stdin
