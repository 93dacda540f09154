#!/usr/bin/env bash
# Packs a binary that was built from this checkout into FOLDER, and prints the package's path.
# DEBFULLNAME and DEBEMAIL name the maintainer. The project has no address of its own.
set -euo pipefail

if (($# != 2)); then
    echo "usage: deploy/package.sh BINARY FOLDER" >&2
    exit 2
fi
binary=$(realpath -e "$1")
folder=$(realpath -e "$2")
cd "$(dirname "$0")/.."

version=$("$binary" --version)
version=${version#questd }
maintainer="${DEBFULLNAME:-The questd authors} <${DEBEMAIL:-nobody@questd.invalid}>"
seconds=${SOURCE_DATE_EPOCH:-$(git log -1 --format=%ct 2>/dev/null || date +%s)}

umask 022
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/source"
cp -R README.md docs config/games config/questd.conf deploy deploy/debian "$work/source"
cp "$binary" "$work/source/questd"
sed '1,/^Copyright/d; s/^$/./; s/^/ /' LICENSE | tail -n +2 >>"$work/source/debian/copyright"
cd "$work/source"
cat >debian/changelog <<END
questd ($version) unstable; urgency=medium

  * questd $version.

 -- $maintainer  $(date --utc --rfc-email --date="@$seconds")
END

debian/rules binary MAINTAINER="$maintainer" >&2
package=$(basename "$work"/*.deb)
mv "$work/$package" "$folder"
echo "$folder/$package"
