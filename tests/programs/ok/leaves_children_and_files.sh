#!/bin/sh
sleep 600 &
setsid sleep 600 &
mkdir locked && touch locked/file "$TMPDIR/file" && chmod 0 locked || exit 1
awk 'NR == 2 { print 1, index($0, "."), "-" }'
