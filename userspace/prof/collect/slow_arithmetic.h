/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Samples just after a division, a square root or one of the x87's functions, with all operands in
 * registers. A load that fed it has retired by then, and would have taken the sample itself. That
 * holds on a core that executes out of order, so only x86-64 is known here.
 */
#ifndef PROF_COLLECT_SLOW_ARITHMETIC_H
#define PROF_COLLECT_SLOW_ARITHMETIC_H

#include "model/sites.h"

enum slow_instruction {
	NOT_SLOW,
	SLOW_DIVISION, /* or square root */
	SLOW_X87_FUNCTION, /* some hundred cycles, which is as long as a miss */
};

#define X86_TAIL_BYTES 5

/* Which one ends with these bytes. */
enum slow_instruction slow_x86_tail(const uint8_t tail[X86_TAIL_BYTES]);

/* Their share of all samples. */
double slow_arithmetic_share(const struct sites *sites);

/* Count those of the x87's functions in SITE_ARITHMETIC, so that no miss beside one takes them. */
void mark_x87_functions(struct sites *sites);

#endif /* PROF_COLLECT_SLOW_ARITHMETIC_H */
