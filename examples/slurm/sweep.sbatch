#!/usr/bin/env bash
#SBATCH --job-name=tilecheck-sweep
#SBATCH --time=1:00:00
# One task of the array that submit.sh makes: sweep.sbatch FOLDER SHARDS COMMAND [ARGUMENTS...]
set -euo pipefail
folder=$1 shards=$2 command=$3
shift 3

# The count is spelt out because an array that runs some tasks again is smaller than the sweep.
# Each attempt keeps its own file, and the merge counts a shard once.
exec tilecheck "$command" --shard "auto/$shards" --jobs "${SLURM_CPUS_PER_TASK:-1}" --format json \
  -o "$folder/shards/$SLURM_ARRAY_TASK_ID-job-$SLURM_ARRAY_JOB_ID.json" "$@"
