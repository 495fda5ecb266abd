#!/usr/bin/env bash
# Submit a sweep as a job array, and a job that merges its shards once they have all ended.
#
#   submit.sh FOLDER SHARDS verify [FLAGS...]
#   submit.sh FOLDER SHARDS conform [FLAGS...] -- COMMAND...
#   TASKS=2,5 submit.sh FOLDER SHARDS ...      the same again, for those shards only
#
# Every node needs FOLDER, and tilecheck on its PATH. Give sbatch its options in the environment,
# as in SBATCH_PARTITION=debug. The result is FOLDER/report.json, and as text FOLDER/merge-JOB.log.
set -euo pipefail

if (($# < 3)) || [[ ! $2 =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: [TASKS=I,J] $0 FOLDER SHARDS verify|conform [ARGUMENTS...]" >&2
  exit 2
fi
here=$(dirname "$0") folder=$1 shards=$2
shift 2

# A shard left from an earlier sweep could stand in for a task that never ran.
if [[ -z ${TASKS:-} && -e $folder/shards ]]; then
  echo "$folder already holds a sweep: use another folder, or set TASKS to run some of it again" >&2
  exit 2
fi
mkdir -p "$folder/shards"
rm -f "$folder/report.json"

sweep=$(sbatch --parsable --array="${TASKS:-0-$((shards - 1))}" --output="$folder/sweep-%A-%a.log" \
  "$here/sweep.sbatch" "$folder" "$shards" "$@")
sweep=${sweep%%;*}
# Not afterok: the merge must also run, and speak up, when a task fails or is cancelled.
merge=$(sbatch --parsable --dependency="afterany:$sweep" --output="$folder/merge-%j.log" \
  "$here/merge.sbatch" "$folder")
echo "sweep $sweep merge ${merge%%;*}"
