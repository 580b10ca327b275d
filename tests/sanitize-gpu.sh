#!/bin/bash
# Usage: tests/sanitize-gpu.sh [BUILD [TOOLS]]
#
# Runs the GPU code under compute-sanitizer's four tools, a check for each core. Needs no make.
set -u

build=$(cd "${1:-build}" && pwd) || exit 2
cd "$(dirname "$0")/.." || exit 2
export SPUME="$build/spume" OMP_NUM_THREADS=1
PATH=$PATH:/usr/local/cuda/bin
tools=${2:-racecheck memcheck initcheck synccheck}
cores=$(env -u OMP_NUM_THREADS nproc)
launcher=()

if ! command -v compute-sanitizer >/dev/null; then
    echo "This needs compute-sanitizer, which comes with the CUDA toolkit." >&2
    exit 2
fi
scratch=$(mktemp -d) || exit 2
trap 'rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM

# Without a GPU the test program would skip its cases and pass.
"$SPUME" run scenes/dam_break_2d.ini --device gpu --steps 1 --quiet --out "$scratch/trial" || exit

# Usage: check_with TOOL LABEL COMMAND...
check_with() {
    local tool=$1 label=$2 start=$SECONDS log="$scratch/$1 $2.log"
    shift 2
    if "${launcher[@]}" compute-sanitizer --tool "$tool" --error-exitcode 99 "$@" >"$log" 2>&1; then
        echo "clean   $tool: $label ($((SECONDS - start)) s)"
    else
        head -n 80 "$log"
        echo "FAILED  $tool: $label"
        touch "$scratch/failed"
    fi
}

# Usage: check LABEL COMMAND...; OUT in the command stands for a new folder.
check() {
    local label=$1
    shift
    for tool in $tools; do
        (($(jobs -r | wc -l) < cores)) || wait -n
        check_with "$tool" "$label" "${@/#OUT/$scratch/$tool $label}" &
    done
}

# Usage: check_scene KERNEL SCENE SPACING [OPTION...]
check_scene() {
    check "${2##*/}, $1 kernel${launcher:+, two ranks}" "$SPUME" run "scenes/$2.ini" \
        --set "simulation.spacing=$3" --device gpu --kernel "$1" --steps 10 --threads 1 --quiet \
        --no-preview --out OUT "${@:4}"
}

check "lists in tiles" "$build/tests/neighbor/test_lists" "*(GPU tile*"
check "the local skin" "$build/tests/kernels/test_list_upkeep" "*seams*GPU tile*"
check "partly filled blocks" "$build/tests/kernels/test_partial_blocks"
check "inlets and outlets" "$build/tests/kernels/test_openings" "layers*GPU t*"
check "erosion" "$build/tests/kernels/test_pores" "the_wet*GPU*"
check "steering" "$build/tests/sim/test_steering" "a_steered*GPU*"
check "a large mechanism" "$build/tests/kernels/test_joints" "a_long*GPU*"
for kernel in tile team block; do
    check_scene $kernel dam_break_3d 0.06
    check_scene $kernel rubber_rings 0.002
    check_scene $kernel perforation 0.002
    check_scene $kernel landslide 0.8
    check_scene $kernel boat_in_waves 0.06
    check_scene $kernel landslide_wave 0.04
    check_scene $kernel tensile_test 0.0013
    check_scene $kernel validation/pulled_rod 0.002
    check_scene $kernel validation/sandwich 0.001
    check_scene $kernel validation/stack 0.02
done
for kernel in tile team; do
    check_scene $kernel mudflow 0.25
    check_scene $kernel splashing_drop 0.0004
    check_scene $kernel slamming 0.02
    check_scene $kernel cooling_melt 0.0005 --steps 60
    check_scene $kernel validation/two_materials 0.001
    check_scene $kernel crater 0.003 --steps 30
    check_scene $kernel shattering_plate 0.002
    check_scene $kernel validation/pipe_scour 0.01 --steps 30
done
check_scene tile wave_raft 0.03
check_scene tile mixer 0.012
check "grids" "$build/tests/sim/test_grids"
check "fields" "$build/tests/sim/test_fields"
if "$SPUME" info | grep -q 'with MPI'; then
    launcher=(mpirun --allow-run-as-root --oversubscribe --bind-to none -n 2)
    check_scene tile boat_in_waves 0.06 --set output.fields=all
    check_scene auto landslide 0.8 --set output.fields=all
fi
wait
[ ! -e "$scratch/failed" ]
