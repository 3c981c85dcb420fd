#!/bin/sh
# usage: notices.sh LINK-MAP
# Prints the notices that must go with the static executable: the copyright file of each Debian package that the linker
# took code from, and each common licence that those files only point to.
set -eu
if ! command -v dpkg-query >/dev/null; then
    echo "$0: the notices come from Debian's copyright files, so this needs Debian or Ubuntu" >&2
    exit 1
fi

# The map opens with a line such as "/usr/lib/libz.a(inflate.o)" for each object taken from an archive.
archives=$(sed -n 's|^\(/[^ (]*\.a\)(.*|\1|p' "$1" | sort -u | xargs realpath --no-symlinks | grep -v '/libtestglean\.a$')
# shellcheck disable=SC2086 # one word for each archive
owners=$(dpkg-query --search $archives)
packages=$(echo "$owners" | sed 's/: .*//' | sort -u)

heading() {
    printf '\n======== %s ========\n\n' "$1"
}

cat <<'TEXT'
The static testglean executable contains code from the packages below. Their notices follow.

Some, such as glibc and Nettle, are under the GNU Lesser General Public License, which lets you
link the executable again with a changed library. To do so, install that library and run
`make static` in testglean's source. `apt-get source NAME=VERSION` gives a package's source.

TEXT
# shellcheck disable=SC2086 # one word for each package
dpkg-query --show --showformat '    ${source:Package}=${source:Version}\n' $packages | sort -u

# Packages of one source may share a copyright file through a link.
files=$(for package in $packages; do realpath "/usr/share/doc/${package%:*}/copyright"; done)
files=$(echo "$files" | sort -u)
# shellcheck disable=SC2086 # one word for each file
licences=$(grep -oh '/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]' $files | xargs -r realpath | sort -u)
for file in $files $licences; do
    heading "${file#/usr/share/}"
    cat "$file"
done
