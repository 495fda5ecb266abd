#!/usr/bin/env bash
# Measure each speed target beside its baseline, and print the ratios. Run it on a quiet machine.
# A pattern picks some of them: bench/run.sh Prove
set -euo pipefail
cd "$(dirname "$0")/.."
go test -p 1 -run '^$' -bench "^BenchmarkRatio.*${1:-}" -benchtime 1x -timeout 1h ./... |
  grep -Ev '^(\?|ok|PASS|goos|goarch|pkg)'
