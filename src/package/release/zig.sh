#!/bin/sh
# usage: zig.sh FOLDER
# Makes FOLDER/bin/zig, the one compiler for every platform: a link to the zig on PATH if that is the right version,
# or else conda-forge's.
set -eu
VERSION=0.15.2
if [ "$(zig version 2>/dev/null)" = $VERSION ]; then
    mkdir -p "$1/bin"
    ln -sf "$(command -v zig)" "$1/bin/zig"
elif conda=$(command -v micromamba || command -v mamba || command -v conda); then
    mkdir -p "$(dirname "$1")"
    "$conda" create --yes --quiet --prefix "$(cd "$(dirname "$1")" && pwd)/$(basename "$1")" --channel conda-forge zig=$VERSION
else
    echo "$0: this needs zig $VERSION on PATH, or micromamba, mamba or conda to install it." >&2
    exit 1
fi
