/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Samples that are surely no wait for memory: those that fall just after a division, a square
 * root or one of the x87's functions, whose operands are all registers. A load that fed it has
 * retired by then, and would have taken the sample itself. That holds on a core that executes out
 * of order, so only x86-64 is known here.
 */
#ifndef PROF_COLLECT_SLOW_ARITHMETIC_H
#define PROF_COLLECT_SLOW_ARITHMETIC_H

#include <stddef.h>

#include "model/sites.h"

/* The most cycles that these @length bytes take, if they are one such instruction. Else 0. */
unsigned int slow_x86_cycles(const uint8_t *code, size_t length);

/* Their share of the placed samples, by the bytes before each. That needs no simulation. */
double likely_slow_arithmetic(const struct sites *sites);

/* Count them in SITE_ARITHMETIC, once a pass has told where instructions start, and how often. */
void mark_slow_arithmetic(struct sites *sites, const struct calibration *machine, double seconds);

#endif /* PROF_COLLECT_SLOW_ARITHMETIC_H */
