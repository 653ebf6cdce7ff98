#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Part of "make stress": that run's silence means something only if the checkers can speak.
# shellcheck disable=SC2154 # bats sets $stderr

load ../../helpers
load ../common

@test "a planted leak and a planted overflow are caught" {
	cd "$BATS_TEST_TMPDIR"
	build_modules "$PWD/modules" debug
	run -125 --separate-stderr board --kernel debug --fast --no-fpga --copy modules/planted.ko \
		--copy "$BATS_TEST_DIRNAME/../stress/find-leaks" -- sh -c '
		insmod planted.ko bug=leak && rmmod planted && ! ./find-leaks && sleep 1 &&
		insmod planted.ko bug=overflow'
	between "${output#leaks }" 1 16
	contains "$stderr" "KASAN: slab-out-of-bounds"
}
