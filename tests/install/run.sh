#!/bin/bash
# `make test-install` runs this. It installs into a scratch folder, and uses Spume from there as a
# user would. With FROM_GIT=1 it also installs the last commit by pip from a git URL, which builds anew.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "tests/install/run.sh failed at line $LINENO" >&2' ERR
export OMP_NUM_THREADS=1

make -C "$root" --no-print-directory install dist DESTDIR="$scratch/stage" PREFIX=/opt/spume
prefix=$scratch/stage/opt/spume
cd "$scratch"

echo "The library exports its header's functions, and nothing else."
diff <(nm -D --defined-only "$prefix/lib/libspume.so" | cut -d ' ' -f 3 | sort) \
    <(grep -v typedef "$prefix/include/spume.h" | grep -oP '^[a-z].*?\Kspume_[a-z_]+(?=\()' | sort)

echo "The C example builds against it, and its front runs out."
flags=$(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --define-prefix --cflags --libs spume)
# shellcheck disable=SC2086
cc -std=c99 -Wall -Wextra -pedantic -Werror "$prefix/share/spume/examples/front.c" $flags -o front
c++ -fsyntax-only -x c++ "$prefix/include/spume.h"
"$prefix/bin/spume" init dam_break_2d --quiet
./front dam_break_2d.ini 2>errors | awk 'END { exit !(NR == 5 && $7 > 1.5 && $7 < 2.3) }'
[ ! -s errors ]

echo "Every example can be copied, and means what its original does."
for name in $("$prefix/bin/spume" examples | cut -d ' ' -f 1); do
    "$prefix/bin/spume" init "$name" --out copies --quiet
    diff <(sed 's/ *;.*//; /^$/d' "copies/$name.ini") <(sed 's/ *;.*//; /^$/d' "$prefix/share/spume/scenes/$name.ini")
done
cmp copies/boat.obj "$root/scenes/boat.obj"
"$prefix/bin/spume" init wave_tank --out copies 2>errors && exit 1
grep -q -- --force errors

echo "The typeface's notice is installed."
grep -q Bitstream "$prefix/share/doc/spume/licenses.txt"

echo "The man page and the completion know the program's words."
grep -q 'resume' "$prefix/share/man/man1/spume.1"
grep -q 'youngs_modulus' "$prefix/share/man/man1/spume.1"
completed() (
    set +eu
    source "$prefix/share/bash-completion/completions/spume"
    COMP_WORDS=("$prefix/bin/spume" "$@") COMP_CWORD=$#
    _spume "${COMP_WORDS[0]}" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"
)
[ "$(completed ren) $(completed init tay) $(completed run --res) $(completed run --device g)" = \
    "render taylor_bar --resume gpu" ]

echo "The source archive holds every file of the repository."
if git -C "$root" rev-parse 2>/dev/null; then
    [ -z "$(comm -23 <(git -C "$root" ls-files | grep -vx .gitignore | sort) \
        <(cd "$root" && tar tf "$BUILD"/spume-*.tar.gz | cut -d / -f 2- | sort))" ]
fi

make -C "$root" --no-print-directory uninstall DESTDIR="$scratch/stage" PREFIX=/opt/spume
[ -z "$(find stage ! -type d)" ]

echo "The Python package works from a wheel."
"$PYTHON" -m venv wheeled
wheeled/bin/pip wheel --quiet --no-deps --wheel-dir . "$root"
wheeled/bin/pip install --quiet --no-compile ./spume-*.whl --requirement "$root/tests/install/readers.txt"
wheeled/bin/python "$root/tests/install/test_manual.py" "$BUILD" &
manual=$!
for part in package analysis results; do
    wheeled/bin/python "$root/tests/install/test_$part.py"
done
wheeled/bin/python "$root/python/examples/sweep.py" | awk 'NR > 1 && $2 <= last { exit 1 } { last = $2 + 0 }'
wait $manual

if [ "${FROM_GIT:-}" = 1 ]; then
    echo "The Python package works from a git URL."
    "$PYTHON" -m venv cloned
    env -u BUILD -u MAKEFLAGS cloned/bin/pip install --quiet "git+file://$root"
    cloned/bin/python "$root/tests/install/test_package.py"
fi
