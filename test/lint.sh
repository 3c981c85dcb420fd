#!/bin/sh
# usage: lint.sh 'COMPILER FLAGS'
# Every linter over the whole tree, the quickest first. `make lint` supplies the flags, and checks gcc's warnings itself.
set -u
flags=$1
jobs=$(nproc)
status=0

# usage: lint 'FILES' COMMAND...   One linter's findings do not stop the next.
lint() {
    list=$1
    shift
    echo "$list" | xargs "$@" || status=1
}

files() {
    pattern=$1
    shift
    find "$@" -name "$pattern" | sort
}

# src/os/windows needs Windows's headers, which `make lint-windows` has.
compiled=$(files '*.c' man src test | grep -v ^src/os/windows/)

echo includes
python3 test/layers.py || status=1
echo clang-format
lint "$(files '*.[ch]' include man src test)" clang-format --dry-run --Werror
echo mandoc
# Below the level of a warning, mandoc also complains that these pages are not installed.
mandoc -Tlint -W warning man/*.[1357] || status=1
echo shellcheck
lint "$(files '*.sh' .ci samples src test) .ci/run src/package/completion.bash" shellcheck
echo flake8
lint "$(files '*.py' .ci man samples src test)" flake8
echo mypy
# The Python in samples/ is the test suites that the sample logs were recorded from.
lint "$(files '*.py' .ci man src test/bench)" mypy
echo clang warnings
# shellcheck disable=SC2086 # the flags are many words
lint "$compiled" -n 20 -P "$jobs" clang $flags -Werror -fsyntax-only
echo cppcheck
cppcheck --quiet -j "$jobs" --error-exitcode=1 --std=c11 --inline-suppr --enable=warning,style,performance,portability \
    -Iinclude -Isrc src man || status=1
echo clang-tidy
lint "$compiled" -P "$jobs" -I '{}' \
    sh -c "out=\$(clang-tidy --quiet {} -- $flags 2>&1) || { echo \"\$out\"; exit 1; }"
exit $status
