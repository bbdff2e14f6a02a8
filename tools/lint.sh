#!/usr/bin/env bash
# Checks format, types and style. usage: tools/lint.sh BUILD_FOLDER JOBS
set -euo pipefail
build=$1
jobs=$2

tools=$build/python-tools
git ls-files -z '*.cpp' '*.h' '*.cl' | xargs -0 clang-format-14 --dry-run --Werror
"$tools/bin/ruff" check .
"$tools/bin/ruff" format --check .
git ls-files -z '*.py' '*.pyi' ':!tests' | MYPYPATH=python xargs -0 "$tools/bin/mypy" --strict
# The build's own units, each of which holds a folder. The SIMD kernels are read for one instruction set only.
units=$build/lint-units
mkdir -p "$units"
jq 'map(select(.file | contains("/site-packages/") | not)) | unique_by(.file)' "$build/compile_commands.json" >"$units/compile_commands.json"
jq -r '.[].file' "$units/compile_commands.json" |
    xargs -d '\n' -n 1 -P "$jobs" clang-tidy-14 -p "$units" --config-file=.clang-tidy --quiet 2>&1 |
    { grep -v 'warnings\? generated' || true; }
