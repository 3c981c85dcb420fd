#!/bin/sh
# usage: sources.sh FOLDER
# Unpacks each library of sources.txt into FOLDER/NAME, and writes the headers that its configure script would.
# A tarball that is not in FOLDER/tarballs comes from the Debian mirror that apt uses, or else from $DEBIAN_MIRROR.
set -eu
SUITE=trixie
list=$(sed '/^#/d' "$(dirname "$0")/sources.txt")
mkdir -p "$1/tarballs"
cd "$1"
folder=$PWD

# With lists of its own, apt needs no root and changes nothing on the machine.
private_apt() {
    apt-get -qq -o Dir::Etc::SourceList="$folder/apt/sources.list" -o Dir::Etc::SourceParts="$folder/apt/none" \
        -o Dir::State::Lists="$folder/apt/lists" -o Dir::State::status=/dev/null -o Dir::Cache="$folder/apt" \
        -o APT::Sandbox::User="$(id -un)" -o Acquire::Retries=3 "$@"
}

download() {
    # shellcheck disable=SC2016 # apt expands it
    mirror=${DEBIAN_MIRROR:-$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m 1 '/debian/$' || true)}
    if [ -z "$mirror" ]; then
        echo "$0: apt has no Debian mirror here. Name one in DEBIAN_MIRROR, or put the tarballs that" \
            "sources.txt lists in $folder/tarballs." >&2
        exit 1
    fi
    mkdir -p apt/lists/partial apt/none
    # The checksums vouch for the tarballs, so the machine need not have this suite's key.
    echo "deb-src [trusted=yes] $mirror $SUITE main" >apt/sources.list
    private_apt update
    (cd tarballs && private_apt source --only-source --download-only --tar-only "$@" >/dev/null)
    rm -rf apt
}

missing=$(echo "$list" | while read -r _ package tarball _; do [ -f "tarballs/$tarball" ] || echo "$package"; done)
# shellcheck disable=SC2086 # one word for each package
[ -z "$missing" ] || download $missing
echo "$list" | awk '{ print $4 "  tarballs/" $3 }' | sha256sum --check --quiet
echo "$list" | while read -r name _ tarball _; do
    rm -rf "$name"
    mkdir "$name"
    tar -xf "tarballs/$tarball" -C "$name" --strip-components=1 --no-same-owner --exclude=result --exclude=test \
        --exclude=tests --exclude=testdata --exclude=doc
done

rm -rf include libxml2/include/libxml/xmlversion.h
mkdir include
cp -R bzip2/bzlib.h jansson/src/jansson.h libarchive/libarchive/archive.h libarchive/libarchive/archive_entry.h \
    libxml2/include/libxml xz/src/liblzma/api/lzma xz/src/liblzma/api/lzma.h zlib/zconf.h zlib/zlib.h zstd/lib/zstd.h \
    zstd/lib/zstd_errors.h include
echo '#include "config.h"' >include/jansson_private_config.h
cp pcre2/src/pcre2.h.generic include/pcre2.h
cp pcre2/src/config.h.generic pcre2/src/config.h
cp pcre2/src/pcre2_chartables.c.dist pcre2/src/pcre2_chartables.c
sed -e 's/@json_inline@/inline/; s/@json_have_localeconv@/0/; s/@json_have_[a-z_]*@/1/' \
    jansson/src/jansson_config.h.in >include/jansson_config.h
version=$(sed -n 's/^m4_define(.M[A-Z]*_VERSION., \([0-9]*\))$/\1/p' libxml2/configure.ac | xargs)
# shellcheck disable=SC2086 # three numbers
sed -e "s/@VERSION@/$(printf %d.%d.%d $version)/; s/@LIBXML_VERSION_NUMBER@/$(printf %d%02d%02d $version)/" \
    -e 's/@WITH_THREADS@/!defined(__wasi__)/; s/@WITH_TREE@/1/; s/@WITH_ICONV@/1/; s/@WITH_[A-Z0-9_]*@/0/' \
    -e 's/@[A-Z_]*@//' libxml2/include/libxml/xmlversion.h.in >include/libxml/xmlversion.h
