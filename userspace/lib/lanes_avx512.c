// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* 8 lanes of AVX-512, whose rotations leave nothing for slicing to gain. */

#include "lanes.h"

#ifdef __x86_64__

#define VECTOR_BYTES 64
#include "lanes_plain.h"

const struct ascon_lanes_path ascon_lanes_avx512 = {
	.name = "avx512",
	.run = run,
	.lanes = LANES,
	.min_busy = 2,
};

#endif
