#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#
# Other CPUs, under qemu-user.

load ../helpers
load ../../scripts/speed/cross.sh

# agrees TARGET PATHS CHOICE
agrees() {
	same "$(cross_run "$1" paths agree)" "$2 agree"
	same "$(cross_run "$1" paths api)" "$3"
	cross_run "$1" secrets
}

# costs_at_most TARGET COUNT LIMIT
costs_at_most() {
	local cost

	cost=$(instructions_per_byte "$1" "$2")
	echo "$1: $cost instructions a byte"
	awk "BEGIN { exit !($cost > 10 && $cost <= $3) }"
}

@test "arm64" {
	agrees arm64 'arm64 generic neon' 'arm64 neon 8'
}

@test "32-bit Arm, as Arm code" {
	agrees arm 'armv6 generic neon' 'armv6 neon 8'
}

@test "32-bit Arm, as Thumb-2 code" {
	agrees thumb 'armv6 generic neon' 'armv6 neon 8'
}

@test "32-bit Arm without NEON" {
	QEMU_CPU=cortex-r5f agrees thumb 'armv6 generic' 'armv6 armv6 1'
}

@test "a big-endian CPU" {
	agrees s390x generic 'generic generic 1'
}

@test "the x86-64 build runs on a CPU from before BMI2 and AVX2" {
	same "$(qemu-x86_64 -cpu Nehalem "$BUILD/tests/paths" api)" 'generic generic 1'
}

@test "the Arm paths keep their instruction counts" {
	costs_at_most arm64 1 40.5
	costs_at_most arm 1 82
}
