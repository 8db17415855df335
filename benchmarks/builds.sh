#!/usr/bin/env bash
# Prints the CPU seconds of builds from cold, for each of the given commits in turn.
set -euo pipefail
[ $# -gt 0 ] || { echo "usage: builds.sh COMMIT..." >&2; exit 2; }
checkout=$(git rev-parse --show-toplevel)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset CARGO_TARGET_DIR RAYMASON_SOURCE

measure() {
    local TIMEFORMAT='%U %S %R' times
    times=$({ time cargo "${@:2}" --quiet >"$work/log" 2>&1; } 2>&1) || { cat "$work/log" >&2; exit 1; }
    awk -v what="$1" '{ printf "  %-40s %6.1f CPU s %6.1f s\n", what, $1 + $2, $3 }' <<<"$times"
}

for commit in "$@"; do
    echo "$commit"
    mkdir "$work/source"
    git -C "$checkout" archive "$commit" | tar -x -C "$work/source"
    cd "$work/source"
    cargo fetch --quiet --locked
    measure "the tests" test --workspace --no-run
    target/debug/raymason -C "$work" new dots >/dev/null
    cargo clean --quiet
    measure "scene-core in the workspace" build -p scene-core

    cd "$work/dots"
    cargo fetch --quiet
    measure "a new crate" build
    echo >>src/lib.rs
    measure "  after an edit" build
    cargo clean --quiet -p scene-core
    measure "  its scene-core alone" build -p scene-core
    cd "$work"
    rm -rf source dots
done
