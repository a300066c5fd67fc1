#!/usr/bin/env bash
# Runs a campaign as a Slurm job array of N shards, and merges them. Every node must see this folder and pipefuzz.
# After a failure, run it again to go on.
# Usage: slurm.sh N FUZZ-ARGUMENTS...
count=$1
shift
campaign=$(printf '%q ' "$@")
# shellcheck disable=SC2016 # The node expands it.
[[ " $campaign" == *' --jobs'[\ =]* ]] || campaign+='--jobs "$SLURM_CPUS_ON_NODE"'

# A shard that exits 1 has found something, which is no failure of the job.
sbatch --wait --array "0-$((count - 1))" --requeue --output 'shard-%a.log' <<SCRIPT
#!/usr/bin/env bash
pipefuzz fuzz $campaign --resume \\
    --shard "\$SLURM_ARRAY_TASK_ID/$count" --out "shards/\$SLURM_ARRAY_TASK_ID" || [ \$? = 1 ]
SCRIPT
# Resuming a finished run prints its summary again, and refuses another campaign.
[[ ! -e merged/run.json ]] || exec pipefuzz fuzz "$@" --out merged --resume
pipefuzz merge shards/* --out merged
