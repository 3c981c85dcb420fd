#!/bin/sh
# usage: lint.sh 'COMPILER FLAGS'
# Every linter over the whole tree. `make lint` supplies the flags.
set -eu
flags=$1
jobs=$(nproc)

files() {
    pattern=$1
    shift
    find "$@" -name "$pattern" | sort
}

echo clang-format
files '*.[ch]' include man src test | xargs clang-format --dry-run --Werror
for compiler in gcc clang; do
    echo "$compiler warnings"
    # shellcheck disable=SC2086 # the flags are many words
    files '*.c' man src test | xargs -n 1 -P "$jobs" $compiler $flags -O2 -Werror -S -o /dev/null
done
echo clang-tidy
files '*.c' man src test |
    xargs -P "$jobs" -I '{}' sh -c "out=\$(clang-tidy --quiet {} -- $flags 2>&1) || { echo \"\$out\"; exit 1; }"
echo cppcheck
cppcheck --quiet -j "$jobs" --error-exitcode=1 --std=c11 --inline-suppr --enable=warning,style,performance,portability \
    -Iinclude -Isrc src man
echo shellcheck
{ files '*.sh' .ci samples src test && echo .ci/run src/package/completion.bash; } | xargs shellcheck
echo flake8
flake8 samples test
echo mandoc
# Below the level of a warning, mandoc also complains that these pages are not installed.
mandoc -Tlint -W warning man/*.[1357]
echo includes
python3 test/layers.py
