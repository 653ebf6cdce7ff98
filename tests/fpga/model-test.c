// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * usage: model-test MODEL.so
 *
 * The model as the virtual board uses it: what an access costs, and what each fault looks like.
 */
#include <dlfcn.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

#include "../../fpga/sim/model.h"
#include "regs.h"

#define TEST(name) static void name(void **unused __attribute__((unused)))

struct outcome {
	uint32_t x0_low, status, blocks;
};

static const struct ascon_model_ops *ops;

static struct outcome chunk(struct ascon_model *model, uint32_t words)
{
	struct outcome outcome;

	ops->write(model, ASCON_REG_CTRL, ASCON_CTRL_ACTIVE);
	for (uint32_t i = 0; i < words; i++)
		ops->write(model, ASCON_REG_DATA + 4 * i % 0x800, i);
	outcome.x0_low = ops->read(model, ASCON_REG_STATE);
	outcome.status = ops->read(model, ASCON_REG_STATUS);
	outcome.blocks = ops->read(model, ASCON_REG_BLOCKS);
	return outcome;
}

static void assert_same(struct outcome got, struct outcome expected)
{
	assert_memory_equal(&got, &expected, sizeof(got));
}

TEST(variants_run_side_by_side)
{
	struct ascon_model *models[5];

	for (unsigned int n = 0; n <= 4; n++)
		models[n] = ops->open(n);
	for (unsigned int n = 1; n <= 4; n++)
		assert_same(chunk(models[n], 20), chunk(models[0], 20));
	for (unsigned int n = 0; n <= 4; n++) {
		assert_int_equal(ops->read(models[n], ASCON_REG_CAPS) & ASCON_CAPS_ROUNDS,
				 n ? n : 2);
		ops->close(models[n]);
	}
	assert_null(ops->open(5));
}

TEST(a_data_write_takes_three_clocks_and_idling_ends_with_the_work)
{
	struct ascon_model *model = ops->open(0);
	uint64_t before;

	ops->write(model, ASCON_REG_CTRL, ASCON_CTRL_ACTIVE);
	for (uint32_t i = 0; i < 1024; i++) {
		before = ops->clocks(model);
		ops->write(model, ASCON_REG_DATA, i);
		assert_int_equal(ops->clocks(model) - before, 3);
	}
	before = ops->clocks(model);
	ops->idle(model, 2);
	assert_int_equal(ops->clocks(model) - before, 2);
	ops->idle(model, UINT64_MAX);
	assert_int_equal(ops->clocks(model) - before, 6);
	assert_int_equal(ops->read(model, ASCON_REG_STATUS), ASCON_STATUS_ACTIVE);
	ops->close(model);
}

TEST(a_wrong_id_lasts_until_cleared)
{
	struct ascon_model *model = ops->open(0);

	assert_int_equal(ops->fault(model, ASCON_FAULT_WRONG_ID, 0), 0);
	assert_int_not_equal(ops->read(model, ASCON_REG_ID), ASCON_ID);
	assert_int_equal(ops->fault(model, ASCON_FAULT_COUNT, 0), -1);
	assert_int_not_equal(ops->read(model, ASCON_REG_ID), ASCON_ID);
	ops->fault(model, ASCON_FAULT_NONE, 0);
	assert_int_equal(ops->read(model, ASCON_REG_ID), ASCON_ID);
	ops->close(model);
}

static void assert_struck(enum ascon_fault kind, struct outcome got, struct outcome healthy)
{
	if (kind == ASCON_FAULT_FLIP) {
		assert_int_equal(got.status, healthy.status);
		assert_int_equal(got.blocks, healthy.blocks);
		assert_int_not_equal(got.x0_low, healthy.x0_low);
	} else if (kind == ASCON_FAULT_RESET) {
		assert_false(got.status & ASCON_STATUS_ACTIVE);
		assert_int_equal(got.blocks, 0);
	} else {
		assert_true(got.status & ASCON_STATUS_ERROR);
		assert_true(kind != ASCON_FAULT_STUCK || got.status & ASCON_STATUS_BUSY);
	}
}

TEST(faults_strike_every_chunk_that_is_long_enough)
{
	struct ascon_model *model = ops->open(0), *healthy = ops->open(0);

	for (unsigned int kind = ASCON_FAULT_STUCK; kind < ASCON_FAULT_COUNT; kind++) {
		for (uint32_t after = 0; after <= 12; after++) {
			ops->fault(model, kind, after);
			for (uint32_t words = 0; words <= 16; words += 2) {
				if (words && words >= after)
					assert_struck(kind, chunk(model, words),
						      chunk(healthy, words));
				else
					assert_same(chunk(model, words), chunk(healthy, words));
			}
			ops->idle(model, UINT64_MAX);
			ops->fault(model, ASCON_FAULT_NONE, 0);
			assert_same(chunk(model, 16), chunk(healthy, 16));
		}
	}
	ops->close(model);
	ops->close(healthy);
}

int main(int argc, char **argv)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(variants_run_side_by_side),
		cmocka_unit_test(a_data_write_takes_three_clocks_and_idling_ends_with_the_work),
		cmocka_unit_test(a_wrong_id_lasts_until_cleared),
		cmocka_unit_test(faults_strike_every_chunk_that_is_long_enough),
	};
	void *library;

	if (argc != 2) {
		fputs("usage: model-test MODEL.so\n", stderr);
		return 2;
	}
	library = dlopen(argv[1], RTLD_NOW);
	ops = library ? dlsym(library, ASCON_MODEL_SYMBOL) : NULL;
	if (!ops || ops->abi != ASCON_MODEL_ABI) {
		fprintf(stderr, "%s: %s\n", argv[1], ops ? "another ABI" : dlerror());
		return 1;
	}
	return !!cmocka_run_group_tests(tests, NULL, NULL);
}
