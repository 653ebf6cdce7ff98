#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# sanitize: yes
#
# The fast paths that this CPU can run, against the portable C.

load ../helpers

EMPTY=0b3be5850f2f6b98caf29f8fdea89b64a1fa70aa249b8f839bd53baa304d92b2

has() {
	grep -qw "$1" /proc/cpuinfo
}

need() {
	has "$1" || skip "this CPU lacks $1"
}

@test "every path that the CPU's flags allow is found, and agrees with the portable C" {
	local expected=

	! has bmi2 || expected+='bmi2 '
	expected+='generic '
	! has avx512bw || expected+='avx512 '
	! has avx2 || expected+='avx2-sliced avx2 '
	run -0 paths agree
	same "$output" "${expected}agree"
}

@test "the AVX-512 path's source agrees, built for a CPU without it" {
	paths avx512-source
}

@test "the API is right on AVX-512" {
	need avx512bw
	run -0 paths api
	same "$output" 'bmi2 avx512 8'
}

@test "the API is right on AVX2, sliced or not" {
	need avx2
	ASCON_DISABLE=avx512 run -0 paths api
	same "$output" 'bmi2 avx2-sliced 16'
	ASCON_DISABLE=avx512,avx2-sliced run -0 paths api
	same "$output" 'bmi2 avx2 4'
}

@test "the API is right on the portable C, which cannot be disabled" {
	ASCON_DISABLE=,avx512,avx2,avx2-sliced,bmi2,generic,other run -0 paths api
	same "$output" 'generic generic 1'
}

@test "a path that fails its known-answer test is not used" {
	need avx2
	export ASCON_DISABLE=avx512
	same "$(FAULT=none faulty)" "bmi2 avx2-sliced $EMPTY"
	same "$(FAULT=absorb faulty)" "generic avx2-sliced $EMPTY"
	same "$(FAULT=oneshot faulty)" "bmi2 avx2-sliced $EMPTY"
	same "$(FAULT=lanes faulty)" "bmi2 avx2 $EMPTY"
}
