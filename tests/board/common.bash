# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# shellcheck shell=bash

board() {
	"$ROOT/scripts/board/run" "$@"
}

# build_modules DIR KERNEL: build tests/board/modules in a new DIR.
build_modules() {
	local kdir

	kdir=$("$ROOT/scripts/board/kdir" --kernel "$2") &&
		cp -r "$ROOT/tests/board/modules" "$1" &&
		make -s -C "$kdir" M="$1" modules >&2
}

# field FILE NAME: the value on the line "NAME VALUE".
field() {
	awk -v name="$2" '$1 == name { print $2 }' "$1"
}

# between VALUE MIN MAX
between() {
	[[ $1 =~ ^[0-9]+$ ]] && (($1 >= $2 && $1 <= $3)) && return
	echo "expected $2 to $3, got '$1'" >&2
	return 1
}

# eventually COMMAND...: try for five minutes, as the host may be busy.
eventually() {
	local deadline=$((SECONDS + 300))

	until "$@"; do
		((SECONDS < deadline)) || { echo "never came true: $*" >&2 && return 1; }
		sleep 0.1
	done
}

# none_running MARK: no process has MARK=1 in its environment.
none_running() {
	! grep -qszx "$1=1" /proc/[0-9]*/environ
}
