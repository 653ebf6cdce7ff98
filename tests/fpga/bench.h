/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * A test bench for the RTL: an AXI4-Lite master that is as awkward as the rules allow, and checks
 * the design's side of them in every clock. A breach ends the program with status 1.
 */
#ifndef FPGA_BENCH_H
#define FPGA_BENCH_H

#include <stddef.h>

#include "../../fpga/sim/rtl.h"
#include "regs.h"

#define STATE_WORDS 10

struct bench {
	struct rtl *rtl;
	unsigned int rounds;
	uint64_t random;
	bool calm; /* no skew, and no response held up */
	bool frozen; /* keep the permutation from ending */
	uint64_t reset_at; /* pulse the reset pin in this clock, abandoning the access; 0: never */
	unsigned int stalled; /* clocks for which the last access was offered and not accepted */
};

void bench_open(struct bench *b, unsigned int rounds);
void bench_close(struct bench *b);
uint32_t bench_random(struct bench *b);

void bench_idle(struct bench *b, unsigned int clocks);
void bench_reset(struct bench *b);
uint32_t bench_read(struct bench *b, uint32_t offset);
void bench_write(struct bench *b, uint32_t offset, uint32_t value);
void bench_write_strobed(struct bench *b, uint32_t offset, uint32_t value, uint8_t strobes);

/* Write CTRL, then the state. */
void bench_load(struct bench *b, bool big_endian, const uint32_t state[STATE_WORDS]);
void bench_save(struct bench *b, uint32_t state[STATE_WORDS]);

/* Write @blocks blocks, each word to a random alias of DATA. */
void bench_absorb(struct bench *b, const uint8_t *data, size_t blocks);

#endif
