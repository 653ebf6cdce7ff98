#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# sanitize: yes
# The digests that asconsum prints.

load ../helpers
load common

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	: >empty
	counting 1024 >counting
}

@test "the default is Ascon-Hash256" {
	same "$(asconsum empty counting)" "$EMPTY_HASH256  empty
$COUNTING_HASH256  counting"
}

@test "-a ascon-hash is v1.2" {
	same "$(asconsum -a ascon-hash empty counting)" "$EMPTY_HASH  empty
$COUNTING_HASH  counting"
}

@test "standard input, however it arrives" {
	same "$(asconsum <counting)" "$COUNTING_HASH256  -"
	same "$(dd if=counting bs=7 status=none | asconsum -)" "$COUNTING_HASH256  -"
}

@test "an unreadable file is reported and the rest are hashed" {
	run -1 asconsum missing . counting
	same "$output" "asconsum: missing: No such file or directory
asconsum: .: Is a directory
$COUNTING_HASH256  counting"
}

@test "a back end that cannot do the work is an error, never a change of back end" {
	run -1 asconsum -a ascon-xof128 --backend kernel empty
	contains "$output" "use the library back end"
	same "${#lines[@]}" 1
}

@test "memory does not grow with the file" {
	skip_if_sanitized "the sanitizers' own memory would be counted"
	truncate -s 80M large
	[ "$(peak_kib asconsum large)" -lt 16384 ]
}
