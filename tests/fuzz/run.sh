#!/usr/bin/env bash
# The work of `./dev fuzz`, once that has built build-fuzz. Run it from the top of the checkout.
set -euo pipefail

BUILD=$PWD/build-fuzz
targets=(requests formulas content csv maps saves journals)
seconds=60
keep=false

for word in "$@"; do
    if [[ $word =~ ^[1-9][0-9]*$ ]]; then
        seconds=$word
    elif [[ $word == --keep ]]; then
        keep=true
    elif [[ -f tests/fuzz/targets/$word.c ]]; then
        targets=("$word")
    else
        echo "dev: '$word' is not a number of seconds, --keep, or one of: ${targets[*]}" >&2
        exit 2
    fi
done

# Targets write their inputs as files, which is far quicker in memory.
TMPDIR=$(mktemp -d -p /dev/shm 2>/dev/null || mktemp -d)
trap 'rm -rf "$TMPDIR"' EXIT
export TMPDIR UBSAN_OPTIONS=print_stacktrace=1 ASAN_OPTIONS=malloc_context_size=8:quarantine_size_mb=32

fuzzer() {
    local target=$1 longest=6000
    shift
    [[ $target != formulas ]] || longest=600
    [[ $target != csv ]] || longest=1000
    "$BUILD/tests/fuzz/fuzzer" --target="$target" -max_len=$longest -timeout=60 -rss_limit_mb=3000 \
        -artifact_prefix="$BUILD/found/$target/" "$@"
}

for target in "${targets[@]}"; do
    corpus=$BUILD/corpus/$target
    mkdir -p "$BUILD/found/$target"
    node tests/fuzz/corpus.js prepare "$target" "$corpus" "$BUILD/tests/fuzz/replay"
    echo "dev: fuzzing $target for $seconds s of CPU time" >&2
    # The entropic schedule takes a quarter of the time where one input reaches as much code as these do.
    if ! fuzzer "$target" --seconds="$seconds" -dict="$corpus.dict" -entropic=0 \
        -print_final_stats=1 "$corpus"; then
        echo "dev: a fault. To make it a test:" >&2
        echo "  node tests/fuzz/corpus.js pack build-fuzz/found/$target >>tests/fuzz/faults/$target.txt" >&2
        exit 1
    fi
    $keep || continue
    mkdir "$TMPDIR/$target"
    fuzzer "$target" -set_cover_merge=1 -use_counters=0 "$TMPDIR/$target" "$corpus"
    node tests/fuzz/corpus.js pack "$TMPDIR/$target" >"tests/fuzz/corpus/$target.txt"
done
