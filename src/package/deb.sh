#!/bin/sh
# usage: deb.sh FOLDER VERSION
# Packs what `make install` put in FOLDER/debian/testglean, and leaves the package beside FOLDER.
set -eu
: "${DEB_MAINTAINER:=The testglean project <root@localhost>}"
cd "$1"
root=debian/testglean

# Debian's zsh does not look in site-functions under /usr/share.
mv $root/usr/share/zsh/site-functions $root/usr/share/zsh/vendor-completions
strip --strip-unneeded $root/usr/bin/testglean $root/usr/lib/*/libtestglean.so.0
strip --strip-debug $root/usr/lib/*/libtestglean.a
gzip -9n $root/usr/share/man/*/*

mkdir -p $root/DEBIAN
printf 'Source: testglean\n' >debian/control
depends=$(dpkg-shlibdeps -O $root/usr/bin/testglean $root/usr/lib/*/libtestglean.so.0)
cat >$root/DEBIAN/control <<CONTROL
Package: testglean
Version: $2
Architecture: $(dpkg --print-architecture)
Maintainer: $DEB_MAINTAINER
Installed-Size: $(du -sk $root/usr | cut -f1)
Depends: ${depends#*=}
Suggests: python3, pkg-config, libxml2-dev, libpcre2-dev, libarchive-dev, libjansson-dev, zlib1g-dev, liblzma-dev, libzstd-dev, libbz2-dev
Section: devel
Priority: optional
Description: Python unittest and pytest results out of console logs
 testglean finds the test runs in a log, checks each against the runner's own
 closing counts, and writes JUnit XML, CSV, JSON Lines, HTML and summaries.
 The package holds the command, the library, its header and the Python module.
CONTROL
echo "libtestglean 0 testglean (>= $2)" >$root/DEBIAN/shlibs
echo 'activate-noawait ldconfig' >$root/DEBIAN/triggers
# Python leaves compiled files beside the module, which would outlive the package.
printf '#!/bin/sh\nrm -rf /usr/lib/python3/dist-packages/testglean/__pycache__\n' >$root/DEBIAN/prerm
chmod 755 $root/DEBIAN/prerm
dpkg-deb --root-owner-group --build $root ..
