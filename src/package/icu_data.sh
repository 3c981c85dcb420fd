#!/bin/sh
# usage: icu_data.sh LIBICUDATA.A
# Prints, as C, the part of ICU's 30 MB of data that the static executable needs: the names of encodings, and the tables
# of the single-byte ones, which a JUnit file may declare. The Unicode encodings and character widths need no data.
set -eu
PATH=$PATH:/usr/sbin
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The archive's one object is named after the data that it holds, as in icudt72l_dat.o, and icupkg insists on that name.
name=$(ar t "$1" | sed 's/_dat\.o$//')
ar p "$1" >"$work/whole.o"
cd "$work"
objcopy -O binary -j .rodata whole.o "$name.dat"

mkdir items part
icupkg --list "$name.dat" | grep -e '\.cnv$' -e '^cnvalias\.icu$' >converters.txt
icupkg --extract converters.txt --destdir items "$name.dat"
# A single-byte table takes under 5 kB. So do a few supplements to multibyte tables, which are then left without a base.
find items \( -name cnvalias.icu -o -size -10 \) -type f -printf '%P\n' >kept.txt
icupkg --ignore-deps --add kept.txt --sourcedir items new "part/$name.dat" 2>icupkg.log || { cat icupkg.log >&2; exit 1; }
genccode --quiet --filename data "part/$name.dat"
# The symbol that ICU looks for lacks the letter for the byte order.
sed "s/${name}_dat/${name%?}_dat/" data.c
