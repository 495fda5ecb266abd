#!/usr/bin/env bash
#SBATCH --job-name=tilecheck-merge
#SBATCH --time=0:05:00
# The job that submit.sh makes wait for the array: merge.sbatch FOLDER
# It exits as tilecheck does, so Slurm calls it COMPLETED only if every shard ran and every law holds.
set -uo pipefail
tilecheck report "$1/shards"
exec tilecheck report "$1/shards" --format json -o "$1/report.json"
