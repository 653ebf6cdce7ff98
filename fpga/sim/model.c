// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * An AXI4-Lite master with one access in flight, as a CPU's bridge is, in front of the RTL.
 * Faults are done to the design from outside: it has no logic for them.
 */
#include <stdlib.h>

#include "model.h"
#include "rtl.h"

#define REG_ID	 0x000
#define REG_CTRL 0x00c
#define REG_DATA 0x800

struct ascon_model {
	struct rtl *rtl;
	enum ascon_fault fault;
	uint32_t strike_after;
	uint32_t data_writes; /* since the last write to CTRL */
	bool stuck;
};

static void tick(struct ascon_model *model)
{
	if (model->stuck)
		*model->rtl->round = 0;
	rtl_tick(model->rtl);
}

static void pulse_reset(struct ascon_model *model)
{
	model->rtl->in.reset = true;
	tick(model);
	model->rtl->in.reset = false;
}

/* The loops here end because the design bounds every stall, which fpga/formal proves. */
static void bus_write(struct ascon_model *model, uint32_t offset, uint32_t value)
{
	struct rtl_inputs *in = &model->rtl->in;
	struct rtl_outputs before;

	in->awaddr = offset;
	in->wdata = value;
	in->awvalid = true;
	in->wvalid = true;
	do {
		before = model->rtl->out;
		tick(model);
		in->awvalid &= !before.awready;
		in->wvalid &= !before.wready;
	} while (!before.bvalid);
}

static uint32_t bus_read(struct ascon_model *model, uint32_t offset)
{
	struct rtl_inputs *in = &model->rtl->in;
	struct rtl_outputs before;

	in->araddr = offset;
	in->arvalid = true;
	do {
		before = model->rtl->out;
		tick(model);
		in->arvalid &= !before.arready;
	} while (!before.rvalid);
	return before.rdata;
}

static void strike(struct ascon_model *model)
{
	switch (model->fault) {
	case ASCON_FAULT_STUCK:
		model->stuck = true;
		break;
	case ASCON_FAULT_ERROR:
		bus_write(model, REG_ID, 0);
		break;
	case ASCON_FAULT_RESET:
		pulse_reset(model);
		break;
	case ASCON_FAULT_FLIP:
		model->rtl->state[4] ^= 1U << 13;
		break;
	default:
		break;
	}
}

static struct ascon_model *model_open(unsigned int rounds_per_clock)
{
	struct ascon_model *model = calloc(1, sizeof(*model));

	if (!model)
		return NULL;
	model->rtl = rtl_new(rounds_per_clock ? rounds_per_clock : RTL_DEFAULT_ROUNDS);
	if (!model->rtl) {
		free(model);
		return NULL;
	}
	model->rtl->in = (struct rtl_inputs){ .wstrb = 0xf, .bready = true, .rready = true };
	pulse_reset(model);
	return model;
}

static void model_close(struct ascon_model *model)
{
	rtl_free(model->rtl);
	free(model);
}

static uint32_t model_read(struct ascon_model *model, uint32_t offset)
{
	uint32_t value = bus_read(model, offset);

	return model->fault == ASCON_FAULT_WRONG_ID && offset == REG_ID ? ~value : value;
}

static void model_write(struct ascon_model *model, uint32_t offset, uint32_t value)
{
	bus_write(model, offset, value);
	if (offset == REG_CTRL) {
		model->data_writes = 0;
		model->stuck = false;
	} else if (offset >= REG_DATA && ++model->data_writes == model->strike_after) {
		strike(model);
	}
}

static void model_idle(struct ascon_model *model, uint64_t clocks)
{
	/* A stuck core never gets anywhere, and the pause may have been hours. */
	if (model->stuck)
		return;
	while (clocks-- && *model->rtl->busy)
		tick(model);
}

static uint64_t model_clocks(const struct ascon_model *model)
{
	return model->rtl->clocks;
}

static int model_fault(struct ascon_model *model, unsigned int kind, uint32_t after_n_writes)
{
	if (kind >= ASCON_FAULT_COUNT)
		return -1;
	model->fault = kind;
	model->strike_after = after_n_writes ? after_n_writes : 1;
	model->stuck = false;
	return 0;
}

__attribute__((visibility("default"))) const struct ascon_model_ops ascon_model_ops = {
	.abi = ASCON_MODEL_ABI,
	.open = model_open,
	.close = model_close,
	.read = model_read,
	.write = model_write,
	.idle = model_idle,
	.clocks = model_clocks,
	.fault = model_fault,
};
