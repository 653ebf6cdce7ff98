#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause

load ../helpers

NO_LANES=avx512,avx2-sliced,avx2

@test "no branch or address depends on the message" {
	for disable in '' $NO_LANES,bmi2; do
		ASCON_DISABLE=$disable valgrind -q --error-exitcode=9 secrets
	done
}

@test "valgrind would notice one that did" {
	run -9 valgrind -q --error-exitcode=9 secrets leak
	contains "$output" 'Use of uninitialised value'
}

@test "nothing that depends on the message stays on the stack" {
	for disable in '' avx512 $NO_LANES $NO_LANES,bmi2; do
		ASCON_DISABLE=$disable secrets
	done
}

@test "the stack check would notice something that did" {
	run -1 secrets leak
	contains "$output" 'leak leaves secrets on the stack'
}
