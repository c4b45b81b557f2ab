#!/usr/bin/env bash
# java25.sh ROOT
# Makes ROOT/java start the Debian JDK that is unpacked under ROOT, on the C library that came with it.
set -euo pipefail
root=$1
libraries=$root/usr/lib/$(uname -m)-linux-gnu
home=$(echo "$root"/usr/lib/jvm/java-25-openjdk-*)

find "$home" -type l -lname '/*' | while read -r link; do ln -sfn "$root$(readlink "$link")" "$link"; done
# The JDK finds its files from the path of the running program, which is the loader.
cp "$libraries"/ld-linux-*.so.* "$home/bin/loader"
printf '#!/bin/bash\nexec %q --library-path %q %q "$@"\n' "$home/bin/loader" "$libraries:$home/lib" "$home/bin/java" >"$root/java"
chmod +x "$root/java"
