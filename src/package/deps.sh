#!/bin/sh
# usage: deps.sh [PACKAGE]...
# Installs what `make`, `make static`, `make deb` and `make test` need, and any further packages named.
# On macOS, only what `make` needs.
set -eu
build='gcc libc6-dev binutils make pkg-config libxml2-dev libpcre2-dev libarchive-dev libjansson-dev zlib1g-dev
    liblzma-dev libzstd-dev libbz2-dev'
packaging='dpkg-dev xz-utils'
tests='check python3 python3-pytest python3-pytest-xdist python3-pytest-rerunfailures python3-pytest-subtests
    python3-pytest-timeout python3-pytest-cov python3-django python3-xmlrunner nox parallel time tox zstd'
# shellcheck disable=SC2086 # one word for each package
set -- $build $packaging $tests "$@"

if [ "$(uname -s)" = Darwin ]; then
    exec brew install pkgconf libxml2 pcre2 libarchive jansson xz zstd
elif ! command -v apt-get >/dev/null; then
    echo "Install this system's equivalents of these Debian packages:"
    echo "$*"
    exit 0
fi
installed=$(dpkg-query -W -f '${db:Status-Status}\n' "$@" 2>/dev/null | grep -c '^installed' || true)
[ "$installed" -lt $# ] || exit 0

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}
as_root apt-get update
as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$@"
