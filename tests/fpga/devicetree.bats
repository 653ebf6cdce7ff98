#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# The binding, and every device tree that uses it. dt-schema's tools exit with 0 after a
# complaint, so what counts is their silence.

load ../helpers

BINDINGS=$ROOT/Documentation/devicetree/bindings
SCHEMA=$BATS_FILE_TMPDIR/schema.json

setup_file() {
	dt-mk-schema -j -o "$SCHEMA" "$BINDINGS"
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

silent() {
	run -0 "$@"
	same "$output" ''
}

# valid DTB: it has our node, and the schemas find nothing wrong.
valid() {
	contains "$(dtc -q -O dts "$1")" '"ascon-hw,hash-1.0"'
	silent dt-validate -s "$SCHEMA" "$1"
}

@test "the binding and its example pass dt-schema" {
	silent dt-doc-validate -u "$BINDINGS" "$BINDINGS"
	dt-extract-example "$BINDINGS"/crypto/*.yaml | cpp -P -undef -x assembler-with-cpp - |
		dtc -q -o example.dtb
	valid example.dtb
}

@test "the virtual board's nodes are valid" {
	silent dtc -o board.dtb "$BATS_TEST_DIRNAME/dts/virtual-board.dts"
	valid board.dtb
}

@test "each overlay compiles without warnings, applies and is valid" {
	silent make -s -C "$ROOT" O="$PWD" Q=@ say= overlays
	for soc in zynq7000 zynqmp cyclone5; do
		dtc -@ -o base.dtb "$BATS_TEST_DIRNAME/dts/$soc.dts"
		fdtoverlay -i base.dtb -o $soc.dtb dts/ascon-$soc.dtbo
		valid $soc.dtb
	done
}

# rejected COMPLAINT FDTPUT_ARGUMENT...
rejected() {
	dtc -o bad.dtb "$BATS_TEST_DIRNAME/dts/virtual-board.dts"
	fdtput bad.dtb "${@:2}"
	contains "$(dt-validate -s "$SCHEMA" bad.dtb 2>&1)" "$1"
}

@test "the binding rejects wrong nodes" {
	rejected "'clocks' is a required property" -d /crypto@c000000 clocks
	rejected "'interrupts' does not match" /crypto@c000000 interrupts 1
	rejected 'is too long' /crypto@c000000 reg 0 1 0 1 0 2 0 1
}
