#!/bin/sh
# usage: record.sh [--reports-only]
# Runs suite/ under each runner into NAME.log, then writes the expected reports beside the logs. Read the difference
# before you commit it. OLD and NEW name Python 3.10 and 3.13; PYTHON names one with pytest and its plugins, xmlrunner,
# Django, nose, nose2 and absl.
set -eu
: "${OLD:=python3.10}" "${NEW:=python3.13}" "${PYTHON:=python3}"
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Runs a command into a log, with neutral names for the folder and the interpreter.
record() {
    name=$1
    shift
    { "$@" 2>&1 || true; } | sed -E "/^== (Linux|cwd)/d; s|$work|/src/library|g; s|\"/[^\"]*/lib/python|\"/usr/lib/python|" >"$here/$name.log"
}

record_all() {
    cp -R "$here/suite/." "$work"
    cd "$work"
    export PYTHONDONTWRITEBYTECODE=1 PYTHONUNBUFFERED=1 COLUMNS=80
    record unittest "$NEW" -m unittest -v --durations 3
    record unittest-3.10 "$OLD" -m unittest -v
    record unittest-dots "$NEW" -m unittest -b
    record unittest-crash env FATE=crash "$NEW" -X faulthandler -m unittest -v
    record unittest-dots-crash env FATE=crash "$NEW" -X faulthandler -m unittest
    record regrtest "$NEW" -m test -v --testdir tests test_loans
    record xmlrunner "$PYTHON" -m xmlrunner discover -v -o reports
    record nose "$PYTHON" -m nose -v tests/test_loans.py
    record nose2 "$PYTHON" -m nose2 -v
    record absltest "$PYTHON" absl_loans.py
    echo "SECRET_KEY = 'sample'" >settings.py
    record django "$PYTHON" -m django test --settings settings -v 2 --parallel 2 tests.test_loans.Fees tests.test_loans.Shelves
    set -- "$PYTHON" -m pytest -p no:cacheprovider -p no:subtests tests/check_search.py tests/test_loans.py
    record pytest "$@" -v -ra --durations 2 --doctest-modules library.py
    record pytest-dots "$@"
    record pytest-xdist "$@" -v -n 2 --tb short --color yes
    record pytest-timeout env FATE=hang "$@" -v --timeout 1 --timeout-method thread -p no:rerunfailures
}

[ "${1:-}" = --reports-only ] || record_all
cd "$here"
for log in *.log; do
    ../build/testglean -q "$log" -o "${log%.log}.jsonl"
done
../build/testglean -q pytest.log -o pytest.xml -o pytest.csv -o pytest.txt
