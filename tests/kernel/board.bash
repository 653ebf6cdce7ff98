# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# shellcheck shell=bash

# on_board SCRIPT [BOARD OPTION]...: run the checks of guest/SCRIPT.sh on the virtual board.
on_board() {
	local script=$1
	shift
	"$ROOT/scripts/board/run" --copy "$ROOT/tests/kernel/guest" \
		--copy "$ROOT/tests/lib/vectors.sh" "$@" -- bash "guest/$script.sh"
}
