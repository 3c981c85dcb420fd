#!/usr/bin/env bash
# The Action's second step: becomes testglean, so that the signal which cancels the job reaches it.
set -euo pipefail

fail() {
    echo "::error title=testglean::$1"
    exit 2
}

# usage: is_on INPUT VALUE
is_on() {
    [[ $2 == true || $2 == false ]] || fail "$1 must be true or false"
    [[ $2 == true ]]
}

[[ -z $INPUT_RUN || -z $INPUT_LOGS ]] || fail 'give run or logs, not both'
arguments=(--summary -o "jsonl:$INPUT_FOLDER/results.jsonl")
[[ -z $INPUT_JUNIT ]] || { mkdir -p -- "$(dirname -- "$INPUT_JUNIT")"; arguments+=(-o "junit:$INPUT_JUNIT"); }
[[ -z $INPUT_HTML ]] || { mkdir -p -- "$(dirname -- "$INPUT_HTML")"; arguments+=(-o "html:$INPUT_HTML"); }
[[ -z $INPUT_TIMEOUT ]] || arguments+=("--timeout=$INPUT_TIMEOUT")
[[ -z $INPUT_KNOWN ]] || arguments+=("--known=$INPUT_KNOWN")
! is_on check "$INPUT_CHECK" || arguments+=(--check)
! is_on annotations "$INPUT_ANNOTATIONS" || arguments+=(-o github:-)
# GitHub refuses a summary of more than 1 MiB.
! is_on summary "$INPUT_SUMMARY" || arguments+=(-o "markdown:$INPUT_FOLDER/summary.md" --max-bytes=1000K)

IFS=$'\r\n'
set -f
# shellcheck disable=SC2206 # split at line ends alone
arguments+=($INPUT_ARGUMENTS)
set +f
if [[ -n $INPUT_RUN ]]; then
    printf '%s\n' "$INPUT_RUN" >"$INPUT_FOLDER/run.sh"
    arguments+=(--exec "$BASH" --noprofile --norc -eo pipefail "$INPUT_FOLDER/run.sh")
else
    # shellcheck disable=SC2206 # the same, and then expanded as patterns
    arguments+=(-- $INPUT_LOGS)
fi
testglean=$INPUT_FOLDER/bin/testglean
unset "${!INPUT_@}"
exec "$testglean" "${arguments[@]}"
