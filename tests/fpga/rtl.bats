#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# The accelerator's RTL: lint, simulation and proofs.

load ../helpers

@test "every variant is lint-clean Verilog-2005" {
	make -s -C "$ROOT" lint-rtl
}

@test "other numbers of rounds a clock do not elaborate" {
	run ! verilator --lint-only -GROUNDS_PER_CLOCK=6 "$ROOT"/fpga/rtl/*.v
	contains "$output" ROUNDS_PER_CLOCK_must_be_1_2_3_or_4
}

@test "all vectors pass on every variant, under random skew and stalls" {
	for rounds in 1 2 3 4; do
		"$BATS_TEST_DIRNAME/check-vectors" rtl-vectors $rounds
	done
}

@test "registers, rate, reset in every clock, errors and timeouts on every variant" {
	for rounds in 1 2 3 4; do
		rtl-test $rounds
	done
}

@test "the board's model times accesses and injects each fault" {
	model-test "$BUILD/sim/ascon_model.so"
}

@test "no output depends combinationally on an input" {
	# shellcheck disable=SC2016 # $dff is Yosys's
	yosys -q -p 'hierarchy -top ascon_hash_axil; proc
		setattr -mod -unset keep_hierarchy; flatten; cd ascon_hash_axil
		select -assert-any i:* %co* o:* %i; select -assert-none i:* %co*:-$dff o:* %i' "$ROOT"/fpga/rtl/*.v
}

@test "proved: the handshakes hold and no stall exceeds 64 clocks, whatever the core does" {
	"$ROOT/fpga/formal/prove" any-core 64
}

@test "proved: a working core stalls the bus for no longer than two blocks take" {
	for rounds in 1 2 3 4; do
		"$ROOT/fpga/formal/prove" $rounds $((24 / rounds))
	done
}

@test "the proof's assumptions leave room to refute a bound that is too tight" {
	run -1 "$ROOT/fpga/formal/prove" 2 9
	contains "$output" refuted
}
