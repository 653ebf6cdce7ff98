# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# shellcheck shell=bash disable=SC2034 # the test files use these
# Known answers and helpers for the tests of asconsum.

# The Ascon team's answers for the empty message and for "counting 1024".
EMPTY_HASH=7346bc14f036e87ae03d0997913088f5f68411434b3cf8b54fa796a80d251f91
EMPTY_HASH256=0b3be5850f2f6b98caf29f8fdea89b64a1fa70aa249b8f839bd53baa304d92b2
COUNTING_HASH=2eb89744de7f9a6f47d53db756bb2f67b127da96762a1c47a5d7bfc1f7273f5c
COUNTING_HASH256=48140032bb7df2e2b5c95d403c9ab69b4bc00453980bf85f15a84cae2b09a0e9

# counting N: the bytes 0, 1 ... 255, 0, 1 ...
counting() {
	LC_ALL=C awk -v n="$1" 'BEGIN { for (i = 0; i < n; i++) printf "%c", i % 256 }'
}

# peak_kib COMMAND...: the most memory that it used. Its output goes to the file "out".
peak_kib() {
	/usr/bin/time -f %M -o peak "$@" >out && cat peak
}

skip_if_sanitized() {
	[[ $BUILD != */sanitize ]] || skip "$1"
}
