# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# shellcheck shell=bash

# Results as version 1.0 saved them. Every later version must open them: never regenerate them.
export SAVED=$ROOT/tests/bench/saved

# holds FILTER [JQ_ARGUMENT]...: jq finds it true of standard input.
holds() {
	local json

	json=$(cat)
	[ -n "$json" ] && jq -e "$@" <<<"$json" >/dev/null && return
	printf 'expected to hold: %s\nof: %.3000s\n' "$1" "$(jq -c . <<<"$json")" >&2
	return 1
}

# refuses STATUS MESSAGE ARGUMENT...: ascon-prof exits so, says so, and prints no result.
# shellcheck disable=SC2154 # run sets them
refuses() {
	run "-$1" --separate-stderr ascon-prof "${@:3}"
	contains "$stderr" "$2" && same "$output" ""
}
