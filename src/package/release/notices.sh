#!/bin/sh
# usage: notices.sh SOURCES ZIG_LIBRARIES
# Prints the notices that must go with the self-contained executables. Both arguments are folders.
set -eu
zig_libraries=$2

heading() {
    printf '\n======== %s ========\n\n' "$1"
}

echo 'The testglean executables contain code from the projects below. Their notices follow.'
sed '/^#/d' "$(dirname "$0")/sources.txt" | while read -r name _ _ _ notice; do
    heading "$name"
    cat "$1/$name/$notice"
done
heading "sljit, in pcre2"
sed '/\*\//q' "$1/pcre2/deps/sljit/sljit_src/sljitLir.h"
heading 'musl, on Linux and in WebAssembly'
cat "$zig_libraries/libc/musl/COPYRIGHT"
heading 'wasi-libc, in WebAssembly'
cat "$zig_libraries/libc/wasi/LICENSE" "$zig_libraries/libc/wasi/LICENSE-MIT"
heading 'MinGW-w64, on Windows'
cat "$zig_libraries/libc/mingw/COPYING"
