#!/usr/bin/env bash
# The Action's last step, which runs even after a failure: the job summary and the outputs, from what run.sh stored.
set -euo pipefail

[[ ! -f $INPUT_FOLDER/summary.md ]] || cat "$INPUT_FOLDER/summary.md" >>"$GITHUB_STEP_SUMMARY"

status=0
logs=$("$INPUT_FOLDER/bin/testglean" -q --check ${INPUT_KNOWN:+"--known=$INPUT_KNOWN"} -f jsonl --by log \
    "$INPUT_FOLDER/results.jsonl" 2>/dev/null) || status=$?

# Within a string a quote is escaped, so these patterns match only a record's own keys.
has_verdict() {
    [[ $logs == *"\"verdict\":\"$1\""* ]]
}

if ((status == 0)); then
    verdict=passed
elif ((status == 2)) || has_verdict unreadable; then
    verdict=unreadable
elif has_verdict failed; then
    verdict=failed
elif ((status == 4)); then
    verdict=unknown
else
    verdict=empty
fi
{
    echo "verdict=$verdict"
    tests=0
    for key in passed failed error skipped xfailed xpassed; do
        count=$(sed -n "s/.*,\"$key\":\([0-9]*\).*/\1/p" <<<"$logs" | awk '{ sum += $1 } END { print sum + 0 }')
        tests=$((tests + count))
        echo "${key/error/errors}=$count"
    done
    echo "tests=$tests"
} >>"$GITHUB_OUTPUT"
