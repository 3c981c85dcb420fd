#!/bin/sh
# Records the suite before and after change.patch, and on six nights, into before/, after/ and nightly/.
# OLD and NEW name Python 3.10 and 3.13; PYTHON names one with pytest, pytest-rerunfailures and xmlrunner.
set -eu
: "${OLD:=python3.10}" "${NEW:=python3.13}" "${PYTHON:=python3}"
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -R "$here/suite/." "$work"
cd "$work"
export PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=. PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 COLUMNS=100

# Saves standard input, with neutral names for the folder and the host.
keep() {
    mkdir -p "$here/${1%/*}"
    sed "s|$work|/src/shop|g; s|hostname=\"[^\"]*\"|hostname=\"ci\"|; s| -- /.*python[0-9.]*\$| -- python3|" >"$here/$1"
}

pytest() {
    "$PYTHON" -m pytest -p no:cacheprovider -vv --durations=2 "$@" 2>&1
}

native() {
    pytest --junitxml=pytest.xml | keep "$1/pytest.log"
    keep "$1/pytest.xml" <pytest.xml
    "$PYTHON" -m xmlrunner --output-file xmlrunner.xml tests.test_shop >/dev/null 2>&1 || true
    keep "$1/xmlrunner.xml" <xmlrunner.xml
}

"$OLD" -m unittest -v 2>&1 | keep before/unittest-3.10.log
"$NEW" -m unittest -v 2>&1 | keep before/unittest-3.13.log
"$NEW" tests/test_shop.py -v 2>&1 | keep before/script.log
native before
for night in 1 2 3 4 5 6; do
    if [ "$night" = 5 ]; then patch -s -p1 <"$here/change.patch"; fi
    (export SEED=$((night + 5)) && pytest -p xdist.plugin -p pytest_rerunfailures --reruns 1 --only-rerun TimeoutError) |
        keep "nightly/$night.log"
done
"$NEW" -m unittest -v 2>&1 | keep after/unittest-3.13.log
"$NEW" -m unittest 2>&1 | keep after/dots.log
timeout 1 "$NEW" -m unittest -v 2>&1 | keep after/killed.log
native after
