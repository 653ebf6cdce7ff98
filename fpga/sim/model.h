/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The accelerator's RTL, compiled by Verilator, behind a plain C interface.
 *
 * "make model" builds it as sim/ascon_model.so. Load that with dlopen() and look up
 * ASCON_MODEL_SYMBOL. Instances are independent. Calls on one instance must not overlap, but may
 * come from any thread.
 */
#ifndef ASCON_MODEL_H
#define ASCON_MODEL_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ASCON_MODEL_SYMBOL "ascon_model_ops"
#define ASCON_MODEL_ABI	   1

/*
 * A fault recurs until it is replaced. The last four strike once a chunk, after the DATA write
 * whose number, counted from 1 since the last CTRL write, is @after_n_writes; 0 means 1. A
 * shorter chunk is spared.
 */
enum ascon_fault {
	ASCON_FAULT_NONE,
	ASCON_FAULT_WRONG_ID, /* ID reads as another device's */
	ASCON_FAULT_STUCK, /* the permutation never ends, until the next CTRL write */
	ASCON_FAULT_ERROR, /* a stray bus write sets the error bit */
	ASCON_FAULT_RESET, /* the reset pin is pulsed */
	ASCON_FAULT_FLIP, /* one bit of the state is inverted */
	ASCON_FAULT_COUNT
};

struct ascon_model;

/**
 * struct ascon_model_ops - what the shared object exports
 * @abi: ASCON_MODEL_ABI
 * @open: make an instance that has just left reset, with 1 to 4 rounds a clock, or 0 for the
 *	default. Returns NULL if this build has no such variant.
 * @close: free an instance
 * @read: one AXI read of the 32-bit register at byte @offset
 * @write: one AXI write, with all four byte strobes
 * @idle: run up to @clocks clocks with a quiet bus, stopping once the core is idle
 * @clocks: clocks run so far. The difference across an access is what that access took.
 * @fault: select an enum ascon_fault. Returns 0, or -1 for an unknown @kind.
 */
struct ascon_model_ops {
	uint32_t abi;
	struct ascon_model *(*open)(unsigned int rounds_per_clock);
	void (*close)(struct ascon_model *model);
	uint32_t (*read)(struct ascon_model *model, uint32_t offset);
	void (*write)(struct ascon_model *model, uint32_t offset, uint32_t value);
	void (*idle)(struct ascon_model *model, uint64_t clocks);
	uint64_t (*clocks)(const struct ascon_model *model);
	int (*fault)(struct ascon_model *model, unsigned int kind, uint32_t after_n_writes);
};

extern const struct ascon_model_ops ascon_model_ops;

#ifdef __cplusplus
}
#endif

#endif
