#!/bin/sh
# Installs testglean from a clone and from the Debian package, and uses each from outside the checkout.
set -eu
checkout=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Does the main job with the testglean on PATH, and builds the installed example against the installed library.
use() (
    cd "$work"
    testglean "$SHARED/corpus/ci-pytorch-windows.log.xz" --check --strict -o report.xml
    xmllint --noout --schema "$SHARED/schemas/junit-10.xsd" report.xml
    test "$(grep -c '<testcase ' report.xml)" = 18389
    # shellcheck disable=SC2046 # the flags are many words
    cc -o example "$1" $(pkg-config --cflags --libs testglean)
    ./example <"$checkout/samples/unittest.log" | grep -qx tests.test_loans.Fees.test_cap
    rm report.xml example
)

git clone --quiet "file://$checkout" "$work/clone"
make -C "$work/clone" install PREFIX="$work/prefix"
rm -rf "$work/clone"
(
    export PATH="$work/prefix/bin:$PATH" PKG_CONFIG_PATH="$work/prefix/lib/pkgconfig" LD_LIBRARY_PATH="$work/prefix/lib"
    use "$work/prefix/share/doc/testglean/example.c"
)

make deb
as_root dpkg --install build/testglean_*.deb
trap 'rm -rf "$work"; as_root dpkg --purge testglean' EXIT
# A slim system is told not to unpack documents, so the example comes from the checkout.
use "$checkout/man/example.c"

# The completions, as each shell finds them.
bash -c '. /usr/share/bash-completion/completions/testglean
    COMP_WORDS=(testglean -f ju) COMP_CWORD=2; _testglean; test "${COMPREPLY[*]}" = junit'
fish -c 'complete -C "testglean --junit-family "' | grep -q xunit1
zsh -n /usr/share/zsh/vendor-completions/_testglean
zsh -c 'autoload -U compinit; compinit -u -D; test "$_comps[testglean]" = _testglean'
echo 'both installations work'
