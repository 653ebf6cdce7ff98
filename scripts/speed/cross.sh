# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# shellcheck shell=bash
# Run the programs of tests/speed on other architectures, under qemu-user. Needs ROOT and BUILD.

# cross_run arm64|arm|thumb|s390x PROGRAM [ARG]...
cross_run() {
	local target=$1 program=$BUILD/cross/$1/tests/$2 triplet=arm-linux-gnueabihf flags=

	shift 2
	case $target in
	arm64) triplet=aarch64-linux-gnu ;;
	arm) flags=-marm ;;
	thumb) flags=-mthumb ;;
	s390x) triplet=s390x-linux-gnu ;;
	esac
	env -u MAKEFLAGS -u CPPFLAGS make -s -C "$ROOT" O="$BUILD/cross/$target" CC=$triplet-gcc \
		CFLAGS="-O2 $flags" LDFLAGS=-static WERROR=1 "$program" >&2 &&
		"qemu-${triplet%%-*}" "$program" "$@"
}

# instructions TARGET COUNT LENGTH: QEMU logs a line for each. Version 8.1 renamed the option.
instructions() (
	set -o pipefail
	QEMU_SINGLESTEP=1 QEMU_ONE_INSN_PER_TB=1 QEMU_LOG=exec,nochain \
		QEMU_LOG_FILENAME=/dev/stdout cross_run "$1" paths work "$2" "$3" | grep -c '^Trace'
)

# instructions_per_byte TARGET COUNT: a difference between two lengths leaves out fixed costs.
instructions_per_byte() {
	local short long

	short=$(instructions "$1" "$2" 128) && long=$(instructions "$1" "$2" 640) &&
		LC_ALL=C awk "BEGIN { printf \"%.2f\", ($long - $short) / (512 * $2) }"
}
