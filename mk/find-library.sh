#!/bin/sh
# Usage: find-library.sh inih|jansson|png|stb|tiff|deflate|zstd|z|cmocka|dejavu FOLDER
#
# Prints the compiler's flags for a library on one line, and the linker's on the next. Takes the
# system's copy, or else (always, with FETCH=1) unpacks the distribution's package into .deps/,
# which needs no root. So that programs run on machines without the library, it is linked
# statically where that is possible, and otherwise copied into FOLDER. stb is a header alone, so
# its second line is empty. dejavu is a typeface, and its second line is its file.
set -eu

name=$1 runtime_folder=$2 module=$1
case $name in
inih) header=ini.h packages="libinih-dev libinih1" ;;
jansson) header=jansson.h packages=libjansson-dev ;;
png) header=png.h packages=libpng-dev module=libpng ;;
stb) header=stb/stb_truetype.h packages=libstb-dev ;;
tiff) header=tiffio.h packages=libtiff-dev module=libtiff-4 ;;
deflate) header=libdeflate.h packages=libdeflate-dev module=libdeflate ;;
zstd) header=zstd.h packages=libzstd-dev module=libzstd ;;
z) header=zlib.h packages=zlib1g-dev module=zlib ;;
cmocka) header=cmocka.h packages="libcmocka-dev libcmocka0" ;;
dejavu) packages=fonts-dejavu-core ;;
*) echo "find-library.sh does not know $name" >&2 && exit 2 ;;
esac
deps=$PWD/.deps

# Sets `library` to the first of its arguments that exists.
choose_library() {
    for library; do
        [ -e "$library" ] && return
    done
    return 1
}

from_pkg_config() {
    folder=$(pkg-config --variable=libdir "$module" 2>/dev/null) &&
        flags=$(pkg-config --cflags-only-I "$module" | sed 's/-I/-isystem /g') &&
        choose_library "$folder/lib$name.a" "$folder/lib$name.so"
}

has_header() {
    echo "#include <$header>" | ${CC:-cc} -E -x c - >/dev/null 2>&1
}

from_compiler() {
    has_header && choose_library "$(${CC:-cc} -print-file-name="lib$name.a")" \
        "$(${CC:-cc} -print-file-name="lib$name.so")"
}

# Distributions differ in the folder that they keep it in.
choose_typeface() {
    choose_library "$1"/*/DejaVuSans.ttf "$1"/*/*/DejaVuSans.ttf
}

from_system() {
    [ "${FETCH:-}" != 1 ] || return
    flags= library=
    case $name in
    dejavu) choose_typeface /usr/share/fonts ;;
    stb) has_header ;;
    *) from_pkg_config || { flags= && from_compiler; } ;;
    esac
}

from_deps() {
    usr=.deps/$name/usr
    flags="-isystem $usr/include" library=
    for folder in "$usr"/include/*-linux-*; do
        [ ! -d "$folder" ] || flags="$flags -isystem $folder"
    done
    case $name in
    dejavu) choose_typeface "$usr/share/fonts" ;;
    stb) [ -e "$usr/include/$header" ] ;;
    *) choose_library "$usr"/lib/*/"lib$name.a" "$usr"/lib/*/"lib$name.so" ;;
    esac
}

apt_with_own_lists() {
    mkdir -p "$deps/apt/lists/partial" "$deps/apt/cache" &&
        apt-get -o "Dir::State::Lists=$deps/apt/lists" -o "Dir::Cache=$deps/apt/cache" "$@"
}

# The system's package lists may be empty or stale, and only root can refresh them. Refreshing our
# own may fail for one source and still serve.
download() {
    apt-get download $packages || apt_with_own_lists download $packages || {
        apt_with_own_lists update
        apt_with_own_lists download $packages
    }
}

unpack() (
    rm -rf "$deps/$name" "$deps/partial" && mkdir "$deps/partial" && cd "$deps/partial" &&
        download || exit
    for package in ./*.deb; do
        dpkg-deb --extract "$package" . && rm "$package" || exit
    done
    mv "$deps/partial" "$deps/$name"
)

fetch() {
    command -v apt-get >/dev/null && mkdir -p "$deps" || return
    echo "  FETCH $packages into .deps/" >&2
    # make may ask for several libraries at once.
    (flock 9 && { from_deps || unpack; }) 9>"$deps/lock" >"$deps/$name.log" 2>&1
}

if ! from_system && ! from_deps && ! { fetch && from_deps; }; then
    echo "Spume needs $name: install it, on Debian or Ubuntu by" \
        "'sudo apt-get install ${packages%% *}'" >&2
    exit 1
fi

case $library in
*.so)
    mkdir -p "$runtime_folder"
    for file in "$library".*; do
        cmp -s "$file" "$runtime_folder/${file##*/}" || cp -L "$file" "$runtime_folder/"
    done
    ;;
# The archive calls a library for each of its codecs. Those that sim/input/geotiff.c refuses are
# led to the codec that does nothing, which keeps their libraries, and JBIG's GPL, out of Spume.
*/libtiff.a)
    for call in InitJPEG JPEGIsFullStripRequired InitOJPEG InitJBIG InitLERC InitLZMA InitWebP; do
        library="-Wl,--wrap=TIFF$call,--defsym=__wrap_TIFF$call=TIFFInitDumpMode $library"
    done
    for codec in deflate zstd; do
        found=$("$0" $codec "$runtime_folder")
        library="$library $(echo "$found" | sed -n 2p)"
    done
    ;;
esac
printf '%s\n%s\n' "$flags" "$library"
