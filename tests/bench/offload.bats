#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# sanitize: yes
# What needs no device. board.bats holds the predictions to measurements.

load ../helpers
load common

# For a CPU that takes 40 ns a byte, and 4 us for a call.
predict() {
	ascon-prof offload --cpu-mhz 1000 --cpu-cycles-per-byte 40 --call-ns 4000 "$@"
}

@test "the statistics and the cost model" {
	test-arithmetic
}

@test "a prediction turns from loss to gain at its break-even size" {
	local even

	for rival in '' _in_process; do
		even=$(predict --bus-ns 100 --json | jq ".break_even${rival}_bytes")
		predict --bus-ns 100 --size "$even,$((even - 8))" --json | holds ".source == \"predicted\" and
			all(.sizes[]; (.speedup$rival > 1) == (.size >= $even))"
	done
}

@test "a slow bus never wins" {
	predict --bus-ns 400 --json | holds '.break_even_bytes == null and
		.break_even_in_process_bytes == null and all(.sizes[]; .speedup < 1)'
	run -0 predict --bus-ns 400
	same "${lines[0]}" "Against the kernel's CPU code the device never wins: 0.39x at 1 MiB (predicted)."
}

@test "the limit is the system call, then whichever of bus and core is slower" {
	predict --rounds 2 --json | holds '.sizes[0].limit == "system call" and .sizes[-1].limit == "bus"'
	predict --rounds 1 --json | holds '.sizes[-1].limit == "core" and .costs.fpga.ns_per_byte == 15'
	predict --clock-mhz 25 --json | holds '.sizes[-1].limit == "core" and .costs.fpga.ns_per_byte == 30'
	# The slave takes two clocks for a write, however fast the bus and the core.
	predict --rounds 12 --bus-ns 0 --json | holds '.sizes[-1].limit == "bus" and .costs.fpga.ns_per_byte > 5'
}

@test "a prediction for this CPU times it, and labels each cost" {
	ascon-prof offload --bus-ns 1e5 --samples 3 --time 0.0002 --json | holds '
		.break_even_bytes == null and .costs.library.source == "measured" and
		.costs.fpga.source == "predicted" and .costs.cpu.fixed_ns > .costs.library.fixed_ns'
}

@test "with no device and no description it invents nothing" {
	[ ! -e /sys/bus/platform/drivers/ascon_hw ] || skip "this machine has the driver"
	refuses 1 "To predict for one, describe it" offload --json
}

@test "impossible descriptions are refused" {
	refuses 2 "--rounds must divide" offload --rounds 5
	refuses 2 "--bus-ns takes a number" offload --bus-ns -1
	refuses 2 "--clock-mhz takes a number" offload --clock-mhz 100000000
	refuses 2 "another CPU needs all of" offload --cpu-mhz 667
	refuses 2 "nothing reaches the device" offload --predict --size 0
	refuses 2 "offloads ascon-hash256 and ascon-hash only" offload -a ascon-xof128
}
