#!/usr/bin/env bash
# Fuzz each target in turn: fuzz/run.sh [TIME PER TARGET] [PATTERN] [more flags for go test]
set -euo pipefail
cd "$(dirname "$0")"
for target in $(go test -list "^Fuzz.*${2:-}" . | grep '^Fuzz'); do
  echo "$target"
  go test -run '^$' -fuzz "^$target\$" -fuzztime "${1:-1m}" "${@:3}" . | tail -n 20
done
