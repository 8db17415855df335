#!/usr/bin/env bash
# Builds the shared library for Linux, and installs it with its headers and pkg-config file.
set -euo pipefail
prefix=$(realpath -m "${1:?usage: install.sh PREFIX [CARGO_PROFILE]}")
profile=${2:-release}
cd "$(dirname "$0")"

soname=libraymason.so.1
# As a cdylib alone, since Cargo skips link-time optimisation for a crate that is an rlib too.
cargo rustc --lib --profile "$profile" --crate-type cdylib -- -C "link-arg=-Wl,-soname,$soname"
target=$(cargo metadata --format-version 1 --no-deps | sed 's/.*"target_directory":"\([^"]*\)".*/\1/')
[[ $profile == dev ]] && folder=debug || folder=$profile
package=$(cargo pkgid)

install -D -m 755 "$target/$folder/libraymason.so" "$prefix/lib/$soname"
ln -sf "$soname" "$prefix/lib/libraymason.so"
install -D -m 644 -t "$prefix/include" include/*.h
mkdir -p "$prefix/lib/pkgconfig"
sed "s/@VERSION@/${package##*[#@]}/" raymason.pc.in >"$prefix/lib/pkgconfig/raymason.pc"
