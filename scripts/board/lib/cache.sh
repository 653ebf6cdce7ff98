# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# shellcheck shell=bash
#
# Messages, and the cache that every checkout shares.

CACHE=$(realpath -ms -- "${XDG_CACHE_HOME:-$HOME/.cache}/ascon-hw/board")
JOBS=${ASCON_BOARD_JOBS:-$(nproc)}
readonly BOARD_FAILED=125

say() {
	echo "board: $*" >&2
}

die() {
	say "$@"
	exit "$BOARD_FAILED"
}

# key WORD...: a short name for these inputs. A function stands for its text, a file for its bytes.
key() {
	local input

	for input; do
		if [[ $input == /* && -f $input ]]; then
			cat "$input"
		elif [[ $(type -t -- "$input") == function ]]; then
			declare -f "$input"
		else
			echo "$input"
		fi
	done | sha256sum | cut -c -12
}

# Whether the script that the user started has ended, by whatever signal.
abandoned() {
	local stat

	! { read -r stat <"/proc/$$/stat"; } 2>/dev/null || [[ ${stat##*) } == Z* ]]
}

# lock FILE WHAT: hold FILE on descriptor 9 until the calling subshell and its children end.
lock() {
	{ mkdir -p "${1%/*}" && exec 9>>"$1"; } || die "cannot write to ${1%/*}"
	flock -w 1 9 && return
	say "waiting for another run, which is $2"
	until flock -w 0.5 9; do
		! abandoned || exit "$BOARD_FAILED"
	done
}

# watch_step WHAT LOG: until standard input ends, say every so often how far the step has come.
# No trap sees SIGKILL, so this also ends the step's process group once the script is gone.
watch_step() {
	local start=$SECONDS next=5 count

	until read -r -t 0.2 || (($? <= 128)); do
		! abandoned || kill 0
		((SECONDS - start >= next)) || continue
		count=$(tail -n 1 "$2" | grep -o '^\[[0-9]*/[0-9]*\]' || true)
		say "$1: $((SECONDS - start)) s${count:+ $count}" || true
		next=$((next + 15))
	done
}

# step WHAT LOG COMMAND...: run a command with its output in LOG, which is shown if it fails.
step() {
	local what=$1 log=$2
	shift 2

	: >"$log"
	set -m
	# shellcheck disable=SC2094 # the watcher only reads the log
	{ ("$@") 8>&1 >>"$log" 2>&1 </dev/null | (trap '' PIPE && watch_step "$what" "$log"); } &
	set +m
	wait $! 2>/dev/null && return
	! abandoned || exit "$BOARD_FAILED"
	tail -n 30 "$log" >&2
	die "$what failed; the whole log is $log"
}

in_scratch() {
	cd "$1"
	"${@:2}"
}

# cached DIR WHAT RECIPE [ARG]...: unless DIR exists, have "RECIPE NEW_DIR ARG..." make it.
#
# The recipe starts in an empty scratch directory. DIR appears by a rename, so it is whole or
# absent, and what an interrupted recipe leaves is removed by the next attempt.
cached() {
	local dir=$1 what=$2 recipe=$3 work=$1.tmp
	shift 3

	[[ ! -d $dir ]] || return 0
	(
		lock "$dir.lock" "$what"
		[[ ! -d $dir ]] || exit 0
		say "$what"
		rm -rf "$work"
		mkdir -p "$work/new" "$work/scratch"
		step "$what" "$dir.log" in_scratch "$work/scratch" "$recipe" "$work/new" "$@"
		mv -T "$work/new" "$dir"
		rm -rf "$work" "$dir.log"
	)
}

# words FILE: a list without its comments.
words() {
	sed 's/#.*//' "$1" | xargs
}
