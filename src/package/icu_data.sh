#!/bin/sh
# usage: icu_data.sh LIBICUDATA.A
# Prints, as C, the part of ICU's 30 MB of data that the static executable needs: the names of encodings, and the tables
# of those that a JUnit file is likely to declare. The Unicode encodings and character widths need no data.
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
# A single-byte table takes under 5 kB. So do a few supplements to larger tables, which may be left without their base.
find items -type f -size -10 -printf '%P\n' >kept.txt
# The names, and the tables behind Shift_JIS, EUC-JP, GB2312, GBK, GB18030, Big5 and EUC-KR.
grep -E '^(cnvalias|euc-jp|gb18030|windows-9|ibm-(943|970|1363|1373|1383|1386)_)' converters.txt >>kept.txt
icupkg --ignore-deps --add kept.txt --sourcedir items new "part/$name.dat" 2>icupkg.log || { cat icupkg.log >&2; exit 1; }
genccode --quiet --filename data "part/$name.dat"
# The symbol that ICU looks for lacks the letter for the byte order.
sed "s/${name}_dat/${name%?}_dat/" data.c
