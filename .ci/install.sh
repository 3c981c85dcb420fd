#!/bin/sh
# Installs testglean from a clone, the wheel, a git URL and the Debian package, and uses each from outside the checkout.
set -eu
checkout=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

log=$SHARED/corpus/ci-pytorch-windows.log.xz

# usage: use_command COMMAND   Does the main job.
use_command() (
    cd "$work"
    "$1" "$log" --check --strict -o report.xml
    xmllint --noout --schema "$SHARED/schemas/junit-10.xsd" report.xml
    test "$(grep -c '<testcase ' report.xml)" = 18389
    rm report.xml
)

# usage: use_library EXAMPLE.C
use_library() (
    cd "$work"
    # shellcheck disable=SC2046 # the flags are many words
    cc -o example "$1" $(pkg-config --cflags --libs testglean)
    ./example <"$checkout/samples/unittest.log" | grep -qx tests.test_loans.Fees.test_cap
    rm example
)

# usage: use_module PYTHON   With nothing on PATH, the module has to find the command that came with it.
use_module() (
    cd "$work"
    read='import sys, testglean; report = testglean.read(sys.argv[1]); print(len(report.tests), report.verdict)'
    test "$(env -i PATH=/nonexistent "$1" -c "$read" "$log")" = '18389 passed'
)

# usage: use_pip NAME ARGUMENT...   Installs into a new virtual environment.
use_pip() {
    venv=$work/$1
    shift
    /usr/bin/python3 -m venv --without-pip "$venv"
    /usr/bin/python3 -m pip --python "$venv/bin/python" install --quiet --no-index "$@"
    use_command "$venv/bin/testglean"
    use_module "$venv/bin/python"
}

git clone --quiet "file://$checkout" "$work/clone"
make -C "$work/clone" install PREFIX="$work/prefix"
rm -rf "$work/clone"
(
    export PKG_CONFIG_PATH="$work/prefix/lib/pkgconfig" LD_LIBRARY_PATH="$work/prefix/lib"
    use_command "$work/prefix/bin/testglean"
    use_library "$work/prefix/share/doc/testglean/example.c"
)

use_pip wheel build/testglean-*.whl
grep -q musl "$venv"/lib/python*/site-packages/testglean-*.dist-info/licenses/NOTICES
use_pip git --no-build-isolation "git+file://$checkout"
# A user's type checker sees the installed module's types.
(cd "$work" && mypy --python-executable wheel/bin/python -c 'import testglean; testglean.read("").tests[0].id + 1') |
    grep -q 'Unsupported operand types for + ("str" and "int")'

make deb
as_root dpkg --install build/testglean_*.deb
trap 'rm -rf "$work"; as_root dpkg --purge testglean' EXIT
# A slim system is told not to unpack documents, so the example comes from the checkout.
use_library "$checkout/man/example.c"
use_command /usr/bin/testglean
use_module /usr/bin/python3

# The completions, as each shell finds them.
bash -c '. /usr/share/bash-completion/completions/testglean
    COMP_WORDS=(testglean -f ju) COMP_CWORD=2; _testglean; test "${COMPREPLY[*]}" = junit'
fish -c 'complete -C "testglean --junit-family "' | grep -q xunit1
zsh -n /usr/share/zsh/vendor-completions/_testglean
zsh -c 'autoload -U compinit; compinit -u -D; test "$_comps[testglean]" = _testglean'
echo 'all four installations work'
