#!/usr/bin/env bash
# Installs the Debian packages that are missing for the named jobs: build, test, python, browser, sanitize, lint, package.
set -euo pipefail

declare -A packages=(
    [build]="g++ cmake libcereal-dev libcli11-dev libfftw3-dev libfmt-dev libhwy-dev libjs-dygraphs libxxhash-dev nlohmann-json3-dev opencl-c-headers zlib1g-dev"
    [test]="libgmock-dev libgtest-dev libopenmpi-dev librapidcheck-dev ocl-icd-libopencl1 openmpi-bin pocl-opencl-icd python3-pytest"
    [python]="python3-dev python3-venv"
    [browser]="chromium"
    [sanitize]="clang-14 libclang-rt-14-dev libomp-14-dev"
    [package]="dpkg-dev file"
    [lint]="clang-format-14 clang-tidy-14 git jq libomp-14-dev"
)

wanted=()
for job in "$@"; do
    read -ra names <<<"${packages[$job]}"
    wanted+=("${names[@]}")
done

if ! command -v apt-get >/dev/null; then
    echo "This system has no apt-get. Brisk needs the equivalents of: ${wanted[*]}" >&2
    exit 0
fi

missing=()
for name in "${wanted[@]}"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$name" 2>/dev/null) == installed ]] || missing+=("$name")
done
((${#missing[@]} > 0)) || exit 0

echo "Installing ${missing[*]}"
as_root=()
((EUID == 0)) || as_root=(sudo)
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
