#!/usr/bin/env bash
# The Action's first step: downloads this version's executable for the runner into a new folder, and puts that on PATH.
set -euo pipefail

fail() {
    echo "::error title=testglean::$1"
    exit 1
}

case "$RUNNER_OS $RUNNER_ARCH" in
'Linux X64') file=testglean-linux-x86_64 ;;
'Linux ARM64') file=testglean-linux-aarch64 ;;
'macOS X64') file=testglean-macos-x86_64 ;;
'macOS ARM64') file=testglean-macos-arm64 ;;
'Windows X64' | 'Windows ARM64') file=testglean-windows-x86_64.exe ;;
*) fail "there is no executable for $RUNNER_OS on $RUNNER_ARCH" ;;
esac
version=$(sed -n 's/.*TG_VERSION "\(.*\)".*/\1/p' "$GITHUB_ACTION_PATH/include/testglean.h")
release=${INPUT_DOWNLOAD_FROM:-https://github.com/$ACTION_REPOSITORY/releases/download/v$version}

folder=$(mktemp -d "$RUNNER_TEMP/testglean-XXXXXX")
cd "$folder"
for name in SHA256SUMS "$file"; do
    curl --fail --silent --show-error --location --retry 3 --output "$name" --url "$release/$name" ||
        fail "cannot download $name of version $version"
done
sum=$(if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi <"$file")
grep -qx "${sum%% *}  $file" SHA256SUMS || fail "$file does not match its checksum"
mkdir bin
chmod +x "$file"
mv "$file" "bin/testglean$([[ $file != *.exe ]] || echo .exe)"
echo "$folder/bin" >>"$GITHUB_PATH"
echo "folder=$folder" >>"$GITHUB_OUTPUT"
