#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# "make test-new-kernels". It follows trixie-backports, so it can fail with no change here.

load ../../helpers
load ../common

# builds_cleanly KERNEL ARCH: a quiet build with the extra warnings says nothing at all.
builds_cleanly() {
	local kdir dir=$BATS_TEST_TMPDIR/$1-$2

	kdir=$("$ROOT/scripts/board/kdir" --kernel "$1" --arch "$2")
	mkdir "$dir"
	cp -r "$ROOT"/{Kbuild,kernel} "$dir"
	run -0 make -s -C "$kdir" M="$dir" W=1 modules
	same "$output" ""
	contains "$(PATH=$PATH:/sbin modinfo -F vermagic "$dir/ascon_hw.ko")" "${1%x}"
}

@test "the module builds without a warning against Debian's amd64 headers" {
	builds_cleanly 6.1 amd64
	builds_cleanly 6.12 amd64
}

@test "the module builds without a warning against the newest 7.x" {
	builds_cleanly 7.x amd64
	builds_cleanly 7.x arm64
}

@test "on the newest 7.x, AF_ALG needs the sysctl and af_alg_offload, and dm-verity neither" {
	run -0 --separate-stderr board --kernel 7.x --copy "$ROOT/tests/kernel/guest" \
		--copy "$ROOT/tests/lib/vectors.sh" --copy "$BATS_TEST_DIRNAME/new-kernel.sh" -- \
		bash new-kernel.sh
	[[ ${lines[0]} == 7.* ]]
	same "$(grep -c '^passed' <<<"$output")" 6
}
