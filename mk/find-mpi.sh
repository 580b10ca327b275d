#!/bin/sh
# Usage: find-mpi.sh MPICC
#
# Prints the compiler's flags for MPI, or nothing if a program does not build with it. Spume loads
# the library itself, so it needs only the header's folder and the library's path.
set -eu

command -v "$1" >/dev/null || exit 0
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
printf '#include <mpi.h>\nint main(void) { return MPI_Finalize(); }\n' >"$scratch/try.c"
"$1" -MD -MF "$scratch/try.d" "$scratch/try.c" -o "$scratch/try" 2>/dev/null || exit 0
header=$(grep -o '[^ ]*/mpi\.h' "$scratch/try.d" | head -n 1)
library=$(ldd "$scratch/try" | awk '$1 ~ /^libmpi(ch)?\.so/ && $3 ~ /^\// { print $3; exit }')
[ -z "$library" ] || echo "-isystem ${header%/*} -DSPUME_MPI_LIBRARY=\\\"$library\\\""
