// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench.h"

#define PATIENCE 200

static void require(const struct bench *b, bool holds, const char *rule)
{
	if (holds)
		return;
	fprintf(stderr, "%u rounds a clock, clock %" PRIu64 ": %s\n", b->rounds, b->rtl->clocks,
		rule);
	exit(1);
}

uint32_t bench_random(struct bench *b)
{
	b->random = b->random * 6364136223846793005ULL + 1442695040888963407ULL;
	return b->random >> 32;
}

/* Mostly none, so that the core is kept busy and pushes back. */
static unsigned int delay(struct bench *b)
{
	uint32_t r = bench_random(b);

	return b->calm || r % 4 ? 0 : r / 4 % 6;
}

/* Returns false if this was the clock of the planned reset. */
static bool tick(struct bench *b)
{
	struct rtl_inputs *in = &b->rtl->in;
	const struct rtl_outputs before = b->rtl->out, *after = &b->rtl->out;

	/* A channel that is not valid may carry anything. */
	if (!in->awvalid)
		in->awaddr = bench_random(b);
	if (!in->arvalid)
		in->araddr = bench_random(b);
	if (!in->wvalid) {
		in->wdata = bench_random(b);
		in->wstrb = bench_random(b);
	}
	if (b->frozen)
		*b->rtl->round = 0;
	in->reset = b->rtl->clocks + 1 == b->reset_at;
	rtl_tick(b->rtl);

	if (in->reset) {
		require(b, !after->bvalid && !after->rvalid, "a response outlived a reset");
		*in = (struct rtl_inputs){ 0 };
		return false;
	}
	require(b, !before.bvalid || in->bready || after->bvalid, "BVALID fell before BREADY");
	require(b, !before.rvalid || in->rready || (after->rvalid && after->rdata == before.rdata),
		"RVALID or RDATA changed before RREADY");
	require(b, !(after->bvalid && after->bresp) && !(after->rvalid && after->rresp),
		"a response was not OKAY");
	return true;
}

void bench_idle(struct bench *b, unsigned int clocks)
{
	while (clocks--) {
		tick(b);
		require(b, !b->rtl->out.bvalid && !b->rtl->out.rvalid, "a response to nothing");
	}
}

void bench_reset(struct bench *b)
{
	b->reset_at = b->rtl->clocks + 1;
	tick(b);
}

void bench_open(struct bench *b, unsigned int rounds)
{
	*b = (struct bench){ .rtl = rtl_new(rounds), .rounds = rounds, .random = rounds };
	if (!b->rtl) {
		fprintf(stderr, "there is no design with %u rounds a clock\n", rounds);
		exit(2);
	}
	bench_reset(b);
}

void bench_close(struct bench *b)
{
	rtl_free(b->rtl);
}

void bench_write_strobed(struct bench *b, uint32_t offset, uint32_t value, uint8_t strobes)
{
	unsigned int aw_at = delay(b), w_at = delay(b);
	struct rtl_inputs *in = &b->rtl->in;
	bool aw_done = false, w_done = false;

	b->stalled = 0;
	for (unsigned int t = 0;; t++) {
		const struct rtl_outputs out = b->rtl->out;

		require(b, t < PATIENCE, "a write hung");
		require(b, !out.bvalid || (aw_done && w_done), "BVALID before both handshakes");
		in->awaddr = offset;
		in->awvalid = !aw_done && t >= aw_at;
		in->wdata = value;
		in->wstrb = strobes;
		in->wvalid = !w_done && t >= w_at;
		in->bready = !delay(b);
		b->stalled += in->awvalid && in->wvalid && !out.wready;
		aw_done |= in->awvalid && out.awready;
		w_done |= in->wvalid && out.wready;
		if (!tick(b) || (out.bvalid && in->bready))
			return;
	}
}

void bench_write(struct bench *b, uint32_t offset, uint32_t value)
{
	bench_write_strobed(b, offset, value, 0xf);
}

uint32_t bench_read(struct bench *b, uint32_t offset)
{
	struct rtl_inputs *in = &b->rtl->in;
	unsigned int ar_at = delay(b);
	bool ar_done = false;

	b->stalled = 0;
	for (unsigned int t = 0;; t++) {
		const struct rtl_outputs out = b->rtl->out;

		require(b, t < PATIENCE, "a read hung");
		require(b, !out.rvalid || ar_done, "RVALID before the handshake");
		in->araddr = offset;
		in->arvalid = !ar_done && t >= ar_at;
		in->rready = !delay(b);
		b->stalled += in->arvalid && !out.arready;
		ar_done |= in->arvalid && out.arready;
		if (!tick(b) || (out.rvalid && in->rready))
			return out.rdata;
	}
}

void bench_load(struct bench *b, bool big_endian, const uint32_t state[STATE_WORDS])
{
	bench_write(b, ASCON_REG_CTRL,
		    ASCON_CTRL_ACTIVE | (big_endian ? ASCON_CTRL_BIG_ENDIAN : 0));
	for (unsigned int i = 0; i < STATE_WORDS; i++)
		bench_write(b, ASCON_REG_STATE + 4 * i, state[i]);
}

void bench_save(struct bench *b, uint32_t state[STATE_WORDS])
{
	for (unsigned int i = 0; i < STATE_WORDS; i++)
		state[i] = bench_read(b, ASCON_REG_STATE + 4 * i);
}

void bench_absorb(struct bench *b, const uint8_t *data, size_t blocks)
{
	for (const uint8_t *p = data; p < data + 8 * blocks; p += 4)
		bench_write(b, ASCON_REG_DATA + (bench_random(b) & 0x7fc),
			    p[0] | p[1] << 8 | p[2] << 16 | (uint32_t)p[3] << 24);
}
