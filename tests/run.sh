#!/bin/sh
# Usage: tests/run.sh [BUILD [PATTERN]]
#
# Runs the test programs that `make test-programs` left in BUILD, or those whose path holds
# PATTERN, side by side. Needs no make, so that a build can be tested on another machine.
set -u

build=$(cd "${1:-build}" && pwd) || exit 2
pattern=${2:-}
cd "$(dirname "$0")/.." || exit 2
export SPUME="$build/spume" CMOCKA_MESSAGE_OUTPUT=STDOUT

logs=$(mktemp -d) || exit 2
trap 'rm -rf "$logs"' EXIT
trap 'exit 130' INT TERM

# Prints how many cases passed, failed and were skipped. A case that began and did not end failed.
count_cases() {
    awk '/\[ RUN      \]/ { begun++; running = 1 }
         /\[       OK \]/ && running { passed++; running = 0 }
         /\[  SKIPPED \]/ && running { skipped++; running = 0 }
         /\[  FAILED  \]/ { running = 0 }
         END { print passed + 0, begun - passed - skipped, skipped + 0 }' "$log"
}

# The scenes are too small for more threads to gain.
export OMP_NUM_THREADS="${OMP_NUM_THREADS:-1}"
sources=$(find tests -name 'test_*.c' -path "*$pattern*" | sort)
echo "Running $(echo "$sources" | wc -w) test programs."
# One more than the cores, since some wait for the disk or for mpirun. Those of sim/ take longest.
echo "$sources" | sort -r | xargs -r -n 1 -P "$(($(env -u OMP_NUM_THREADS nproc) + 1))" sh -c '
    start=$(date +%s) log=$1/${2##*/}
    "$0/${2%.c}" >"$log" 2>&1
    echo $? $(($(date +%s) - start)) >"$log.end"' "$build" "$logs"

passed=0 failed=0 skipped=0
for source in $sources; do
    log=$logs/${source##*/}
    read -r status seconds <"$log.end" || exit 2
    set -- $(count_cases)
    # A crash or a sanitizer's report outside every case is a failure too, and so is silence.
    if [ "$2" -eq 0 ] && { [ "$status" -ne 0 ] || [ $(($1 + $3)) -eq 0 ]; }; then
        set -- "$1" 1 "$3"
    fi
    if [ "$2" -ne 0 ]; then
        cat "$log"
        echo "${source%.c} ended with status $status"
    fi
    printf '%-42s %3d passed %3d failed %3d skipped %4d s\n' \
        "${source%.c}" "$1" "$2" "$3" "$seconds"
    passed=$((passed + $1)) failed=$((failed + $2)) skipped=$((skipped + $3))
done

echo "$passed passed, $failed failed, $skipped skipped"
[ "$failed" -eq 0 ] && [ $((passed + skipped)) -gt 0 ]
