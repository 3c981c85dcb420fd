#!/bin/sh
# usage: embed.sh FILE
# Prints FILE's bytes and a NUL as the body of a C array.
set -eu
bytes=$(od -An -v -tx1 "$1")
printf '%s\n' "$bytes" | sed 's/\([0-9a-f][0-9a-f]\)/0x\1,/g'
echo 0
