#!/bin/sh
# Wrong on purpose: it takes the first empty cell of a row for the gap.
awk 'NR == 2 { print 1, index($0, "."), "-" }'
