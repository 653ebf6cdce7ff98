#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause

load ../helpers
load ../kernel/board

@test "dm-verity and dm-integrity on the CPU and the accelerator" {
	on_board ../guest --copy "$BATS_TEST_DIRNAME/guest.sh" --fast
}
