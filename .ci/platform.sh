#!/usr/bin/env bash
# usage: platform.sh linux|arm|windows
# Runs that file of `make release`: as it is, under qemu-user, or under wine. It must write the same bytes as
# build/testglean, and pass test/platforms.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The paths are relative, since they are part of the reports.
digests() {
    /usr/bin/python3 test/platforms/digests.py --logs samples --logs test/cases \
        --logs "$(realpath --relative-to=. "$SHARED/corpus")" "$@"
}

check_bytes() {
    digests build/testglean >"$work/expected"
    digests "$@" | diff "$work/expected" -
    echo "$(wc -l <"$work/expected") outputs are the same"
}

# usage: check_linux PROCESSOR [EMULATOR]
check_linux() {
    export TESTGLEAN=$PWD/build/release/testglean-linux-$1 TESTGLEAN_EMULATOR=${2-}
    check_bytes "${@:2}" "$TESTGLEAN"
    /usr/bin/python3 -m unittest discover -s test/platforms
}

# Windows's own Python installs the wheel, runs the tests, and is the child of --exec.
check_windows() {
    export WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe,winedbg.exe= LC_ALL=C.UTF-8
    mkdir "$WINEPREFIX"
    trap 'wineserver --kill; wineserver --wait; rm -rf "$work"' EXIT
    wineserver --persistent
    wine wineboot --init >"$work/boot.log" 2>&1
    check_bytes wine build/release/testglean-windows-x86_64.exe

    # On Linux, micromamba puts pure Python packages where Linux has them.
    cp -R build/windows-python/ "$work/python"
    mv "$work"/python/lib/python3.*/site-packages/* "$work/python/Lib/site-packages"
    rm -r "$work/python/lib"
    windows_python -m pip install --quiet --no-index --no-warn-script-location --find-links build/release testglean
    windows_python -c 'import testglean; assert len(testglean.read("samples/pytest.log").tests) == 19'
    WINEPATH="Z:$work/python/Scripts" windows_python -m unittest discover -s test/platforms
}

# Under wine, Python can start only with pipes for its streams.
windows_python() {
    : | wine "$work/python/python.exe" "$@" 2>&1 | cat
}

case ${1-} in
linux) check_linux x86_64 ;;
arm) check_linux aarch64 qemu-aarch64 ;;
windows) check_windows ;;
*)
    echo "usage: $0 linux|arm|windows" >&2
    exit 2
    ;;
esac
