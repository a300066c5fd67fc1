#!/usr/bin/env bash
# Runs a campaign as N shards under GNU parallel, and merges them. After a crash, run it again to go on.
# Usage: parallel.sh N FUZZ-ARGUMENTS...
count=$1
shift
campaign=$(printf '%q ' "$@")
# The shards fill the cores, so each gets one thread unless the arguments say otherwise.
[[ " $campaign" == *' --jobs'[\ =]* ]] || campaign+='--jobs 1'

# A shard that exits 1 has found something, and is complete. merge refuses one that is not.
seq 0 $((count - 1)) |
    parallel -I @K@ "pipefuzz fuzz $campaign --shard @K@/$count --out shards/@K@ --resume > /dev/null"
# Resuming a finished run prints its summary again, and refuses another campaign.
[[ ! -e merged/run.json ]] || exec pipefuzz fuzz "$@" --out merged --resume
pipefuzz merge shards/* --out merged
