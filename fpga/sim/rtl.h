/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The Verilated RTL at the level of its pins, for C: the model and the test bench drive this. */
#ifndef ASCON_RTL_H
#define ASCON_RTL_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RTL_DEFAULT_ROUNDS 2

struct rtl_inputs {
	bool reset;
	bool awvalid, wvalid, bready, arvalid, rready;
	uint8_t wstrb;
	uint16_t awaddr, araddr;
	uint32_t wdata;
};

struct rtl_outputs {
	bool awready, wready, bvalid, arready, rvalid;
	uint8_t bresp, rresp;
	uint32_t rdata;
};

struct rtl {
	struct rtl_inputs in;
	struct rtl_outputs out;
	uint64_t clocks;

	/* Inside the core; see probes.vlt. */
	uint32_t *state; /* ten words */
	uint8_t *round;
	const uint64_t *block;
	const uint8_t *busy;
};

/*
 * A design just powered on, with arbitrary but repeatable values in its registers: reset it.
 * NULL unless @rounds_per_clock is from 1 to 4.
 */
struct rtl *rtl_new(unsigned int rounds_per_clock);
void rtl_free(struct rtl *rtl);

/* One rising edge: the design samples @rtl->in, and @rtl->out is what it then drives. */
void rtl_tick(struct rtl *rtl);

#ifdef __cplusplus
}
#endif

#endif
