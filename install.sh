#!/bin/sh
# Installs rtk for the current user, with its man page and shell completions.
#
#   ./install.sh                 from this checkout (needs cargo), or from this unpacked release
#   ./install.sh ARCHIVE.tar.gz  from a release archive, with ARCHIVE.tar.gz.sha256 beside it
#   ./install.sh --uninstall     removes rtk, its entries in the agents' settings, its shells and recorded output
#
# The binary goes to $RTK_INSTALL_DIR, by default ~/.local/bin.
set -eu

fail() {
    printf 'install.sh: %s\n' "$1" >&2
    exit 1
}

[ -n "${HOME:-}" ] || fail 'HOME is not set'
here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
bin=${RTK_INSTALL_DIR:-$HOME/.local/bin}
share=${XDG_DATA_HOME:-$HOME/.local/share}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Calls `$1 FILE RTK-ARGUMENTS...` for each file that rtk generates.
each_generated() {
    "$1" "$share/man/man1/rtk.1" man
    "$1" "$share/bash-completion/completions/rtk" completions bash
    "$1" "$share/zsh/site-functions/_rtk" completions zsh
    "$1" "$share/fish/vendor_completions.d/rtk.fish" completions fish
}

check() {
    [ -f "$1.sha256" ] || fail "no checksum file $1.sha256; download it beside $1"
    actual=$(if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi <"$1")
    [ "${actual%% *}" = "$(cut -d ' ' -f 1 "$1.sha256")" ] || fail "the checksum of $1 is wrong; download it again"
}

# Replaces by renaming, so that an rtk that is running keeps its file and no link is ever broken.
place() {
    if cmp -s "$1" "$2"; then return; fi
    { mkdir -p "$(dirname "$2")" && cp "$1" "$2.new" && chmod "$3" "$2.new" && mv -f "$2.new" "$2"; } ||
        fail "cannot write $2; set RTK_INSTALL_DIR or XDG_DATA_HOME to a folder of yours"
    printf 'Installed %s\n' "$2"
}

generate() {
    file=$1
    shift
    "$bin/rtk" "$@" >"$scratch/generated"
    place "$scratch/generated" "$file" 644
}

remove() {
    if [ -e "$1" ]; then rm "$1" && printf 'Removed %s\n' "$1"; fi
}

is_ours() {
    "$1" --help 2>/dev/null | grep -q 'rtk shim exec'
}

case ${1:-} in
-h | --help)
    sed -n '2,8s/^# \{0,1\}//p' "$0"
    exit
    ;;
--uninstall)
    if is_ours "$bin/rtk"; then
        "$bin/rtk" uninstall --help >/dev/null 2>&1 || fail 'the installed rtk is older than this script; install this one first'
        "$bin/rtk" uninstall || fail 'something is left, so rtk stays; mend the above and try again'
        remove "$bin/rtk"
    fi
    each_generated remove
    echo 'Your config and statistics stay. README.md says where they are.'
    exit
    ;;
-*) fail "unknown option $1; see --help" ;;
'')
    if [ -f "$here/Cargo.toml" ]; then
        command -v cargo >/dev/null || fail 'building needs cargo; install Rust, or give a release archive'
        cargo build --release --locked --manifest-path "$here/Cargo.toml" --target-dir "${CARGO_TARGET_DIR:-$here/target}"
        binary=${CARGO_TARGET_DIR:-$here/target}/release/rtk
    else
        binary=$here/rtk
        [ -f "$binary" ] || fail 'nothing to install here; give the path of a release archive'
        check "$binary"
    fi
    ;;
*)
    [ -f "$1" ] || fail "no such file: $1"
    check "$1"
    tar -xzf "$1" -C "$scratch" --strip-components 1
    binary=$scratch/rtk
    ;;
esac

version=$("$binary" --version) || fail 'this binary does not run here; it may be for another system'
if [ -e "$bin/rtk" ] && ! is_ours "$bin/rtk"; then
    cp -p "$bin/rtk" "$bin/rtk.previous"
    printf 'Kept the other program named rtk as %s\n' "$bin/rtk.previous"
fi
place "$binary" "$bin/rtk" 755
each_generated generate

printf '%s is ready.\n' "$version"
[ "$(command -v rtk || true)" = "$bin/rtk" ] || printf 'Put %s first on your PATH.\n' "$bin"
echo 'To give it to your agents: rtk install'
