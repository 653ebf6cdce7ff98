// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Test every driver through the crypto API, in task and in softirq context.
 *
 * A property neither sleeps nor calls KUnit, so that it can run in a timer. The
 * "-cpu" driver, which is held to the published vectors, gives the digests of
 * the random messages.
 */

#include <crypto/hash.h>
#include <kunit/test.h>
#include <linux/completion.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/prandom.h>
#include <linux/timer.h>
#include <linux/vmalloc.h>

#include "ascon_core.h"

/* Long enough for an update to need several chunks on a device. */
#define BUFFER_SIZE   PAGE_ALIGN(3 * 4096)
#define MAX_VECTOR    256
#define RANDOM_TRIALS 16
#define INTERRUPTIONS 20

/* The hash of the published digests of the messages of 0 to MAX_VECTOR bytes. */
#define FOLDED_HASH    "c9c51cb381825d485879ce83f54ebf813fc24ca9ee9a3fd21fec7e48300c27b6"
#define FOLDED_HASH256 "61265b2a643e99f16e34dc5c599dfd473521cdbd84eca5978ae1e36fcf90ea14"

struct variant {
	const char *hash;
	const char *driver;
	const char *folded;
};

static const struct variant variants[] = {
	{ "ascon-hash", "ascon-hash-cpu", FOLDED_HASH },
	{ "ascon-hash", "ascon-hash-hybrid", FOLDED_HASH },
	{ "ascon-hash", "ascon-hash-fpga", FOLDED_HASH },
	{ "ascon-hash256", "ascon-hash256-cpu", FOLDED_HASH256 },
	{ "ascon-hash256", "ascon-hash256-hybrid", FOLDED_HASH256 },
	{ "ascon-hash256", "ascon-hash256-fpga", FOLDED_HASH256 },
};

static void describe_variant(const struct variant *variant, char *text)
{
	strscpy(text, variant->driver, KUNIT_PARAM_DESC_SIZE);
}

KUNIT_ARRAY_PARAM(variant, variants, describe_variant);

struct fixture {
	const struct variant *variant;
	struct crypto_shash *tfm;
	struct crypto_shash *cpu;
	u8 *buffer; /* an unmapped page follows it */
	struct rnd_state random;
	char failure[96]; /* the first, or empty */

	struct timer_list timer;
	struct completion done;
	void (*property)(struct fixture *f);
	unsigned int repeats;
};

static void expect(struct fixture *f, bool holds, const char *what, size_t len, size_t offset)
{
	if (!holds && !f->failure[0])
		snprintf(f->failure, sizeof(f->failure), "%s: length %zu, offset %zu", what, len,
			 offset);
}

static bool is_digest_of(struct fixture *f, const u8 *digest, const u8 *data, size_t len)
{
	u8 expected[ASCON_DIGEST_SIZE];

	return !crypto_shash_tfm_digest(f->cpu, data, len, expected) &&
	       !memcmp(digest, expected, sizeof(expected));
}

static size_t random_up_to(struct fixture *f, size_t max)
{
	return prandom_u32_state(&f->random) % (max + 1);
}

static void published_vectors(struct fixture *f)
{
	char hex[2 * ASCON_DIGEST_SIZE + 1];
	SHASH_DESC_ON_STACK(fold, f->tfm);
	u8 digest[ASCON_DIGEST_SIZE];
	int err;

	fold->tfm = f->tfm;
	err = crypto_shash_init(fold);
	for (size_t len = 0; len <= MAX_VECTOR; len++) {
		err |= crypto_shash_tfm_digest(f->tfm, f->buffer, len, digest);
		err |= crypto_shash_update(fold, digest, sizeof(digest));
		f->buffer[len] = len;
	}
	err |= crypto_shash_final(fold, digest);
	snprintf(hex, sizeof(hex), "%*phN", ASCON_DIGEST_SIZE, digest);
	expect(f, !err && !strcmp(hex, f->variant->folded), "wrong digest up to", MAX_VECTOR, 0);
}

static void random_splits(struct fixture *f)
{
	SHASH_DESC_ON_STACK(desc, f->tfm);
	u8 digest[ASCON_DIGEST_SIZE];

	desc->tfm = f->tfm;
	for (int trial = 0; trial < RANDOM_TRIALS; trial++) {
		size_t len = random_up_to(f, BUFFER_SIZE >> trial % 8), part;
		int err = crypto_shash_init(desc);

		/* Every other update is tiny, or empty. */
		for (size_t done = 0, i = 0; done < len; done += part, i++) {
			part = random_up_to(f, min_t(size_t, len - done, i % 2 ? 9 : len));
			err |= crypto_shash_update(desc, f->buffer + done, part);
		}
		err |= crypto_shash_final(desc, digest);
		expect(f, !err && is_digest_of(f, digest, f->buffer, len), "wrong digest", len, 0);
	}
}

/* The lengths give every alignment, and the last one several chunks. */
static void no_access_past_the_end(struct fixture *f)
{
	u8 *end = f->buffer + BUFFER_SIZE, *digest = end - ASCON_DIGEST_SIZE;
	u8 first[ASCON_DIGEST_SIZE];
	int err;

	for (size_t i = 0; i <= 80; i++) {
		size_t len = i < 80 ? i : BUFFER_SIZE - 1;

		err = crypto_shash_tfm_digest(f->tfm, end - len, len, first);
		expect(f, !err && is_digest_of(f, first, end - len, len), "wrong digest", len,
		       BUFFER_SIZE - len);
	}
	err = crypto_shash_tfm_digest(f->tfm, f->buffer, 100, digest);
	expect(f, !err && is_digest_of(f, digest, f->buffer, 100), "wrong digest", 100, 0);
}

/* Start on @from, go on with @to. */
static void move_state(struct fixture *f, struct crypto_shash *from, struct crypto_shash *to,
		       size_t offset)
{
	SHASH_DESC_ON_STACK(desc, from);
	u8 digest[ASCON_DIGEST_SIZE];
	struct ascon_sponge state;
	const size_t len = 600;
	int err;

	desc->tfm = from;
	err = crypto_shash_init(desc);
	err |= crypto_shash_update(desc, f->buffer, offset);
	err |= crypto_shash_export(desc, &state);
	memset(shash_desc_ctx(desc), 0xff, crypto_shash_descsize(from));

	desc->tfm = to;
	err |= crypto_shash_import(desc, &state);
	err |= crypto_shash_finup(desc, f->buffer + offset, len - offset, digest);
	expect(f, !err && is_digest_of(f, digest, f->buffer, len), "state lost", len, offset);
}

static void state_moves_between_drivers(struct fixture *f)
{
	for (size_t offset = 296; offset <= 296 + ASCON_BLOCK_SIZE; offset++) {
		move_state(f, f->tfm, f->cpu, offset);
		move_state(f, f->cpu, f->tfm, offset);
	}
}

static void damaged_state_is_refused(struct fixture *f)
{
	struct ascon_sponge state = { .offset = ASCON_BLOCK_SIZE };
	SHASH_DESC_ON_STACK(desc, f->tfm);

	desc->tfm = f->tfm;
	expect(f, crypto_shash_import(desc, &state) == -EINVAL, "accepted", 0, state.offset);
}

static void final_wipes_the_state(struct fixture *f)
{
	SHASH_DESC_ON_STACK(desc, f->tfm);
	u8 digest[ASCON_DIGEST_SIZE];
	int err;

	desc->tfm = f->tfm;
	err = crypto_shash_init(desc);
	err |= crypto_shash_update(desc, f->buffer, 301);
	err |= crypto_shash_final(desc, digest);
	expect(f, !err && !memchr_inv(shash_desc_ctx(desc), 0, crypto_shash_descsize(f->tfm)),
	       "not wiped", 301, 0);
}

static void run_in_timer(struct timer_list *timer)
{
	struct fixture *f = container_of(timer, struct fixture, timer);

	expect(f, in_serving_softirq(), "not in softirq", 0, 0);
	f->property(f);
	if (--f->repeats)
		mod_timer(timer, jiffies + 2);
	else
		complete(&f->done);
}

static void start_timer(struct fixture *f, void (*property)(struct fixture *), unsigned int repeats)
{
	f->property = property;
	f->repeats = repeats;
	mod_timer(&f->timer, jiffies);
}

static void check(struct kunit *test, void (*property)(struct fixture *))
{
	struct fixture *f = test->priv;

	property(f);
	KUNIT_ASSERT_STREQ_MSG(test, f->failure, "", "in task context");

	start_timer(f, property, 1);
	wait_for_completion(&f->done);
	KUNIT_ASSERT_STREQ_MSG(test, f->failure, "", "in softirq context");
}

static void short_hash(struct fixture *f)
{
	size_t len = 256 + random_up_to(f, 64);
	u8 digest[ASCON_DIGEST_SIZE];
	int err = crypto_shash_tfm_digest(f->tfm, f->buffer, len, digest);

	expect(f, !err && is_digest_of(f, digest, f->buffer, len), "wrong in softirq", len, 0);
}

/* The timer is pinned to this CPU, so it breaks in while the task is using the device. */
static void test_softirq_breaks_into_task(struct kunit *test)
{
	u8 expected[ASCON_DIGEST_SIZE], digest[ASCON_DIGEST_SIZE];
	struct fixture *f = test->priv;

	KUNIT_ASSERT_EQ(test, crypto_shash_tfm_digest(f->cpu, f->buffer, BUFFER_SIZE, expected), 0);
	migrate_disable();
	start_timer(f, short_hash, INTERRUPTIONS);
	do {
		int err = crypto_shash_tfm_digest(f->tfm, f->buffer, BUFFER_SIZE, digest);

		KUNIT_EXPECT_EQ(test, err, 0);
		KUNIT_EXPECT_EQ(test, memcmp(digest, expected, sizeof(digest)), 0);
		cond_resched();
	} while (!completion_done(&f->done));
	migrate_enable();
	KUNIT_EXPECT_STREQ(test, f->failure, "");
}

static int fixture_init(struct kunit *test)
{
	struct fixture *f = kunit_kzalloc(test, sizeof(*f), GFP_KERNEL);
	char cpu[CRYPTO_MAX_ALG_NAME];

	if (!f)
		return -ENOMEM;
	f->variant = test->param_value;
	init_completion(&f->done);
	timer_setup(&f->timer, run_in_timer, TIMER_PINNED);
	test->priv = f;

	snprintf(cpu, sizeof(cpu), "%s-cpu", f->variant->hash);
	f->cpu = crypto_alloc_shash(cpu, 0, 0);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, f->cpu);
	f->tfm = crypto_alloc_shash(f->variant->driver, 0, 0);
	if (f->tfm == ERR_PTR(-ENOENT) && strstr(f->variant->driver, "-fpga"))
		kunit_skip(test, "no accelerator");
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, f->tfm);
	KUNIT_ASSERT_EQ(test, crypto_shash_statesize(f->tfm), sizeof(struct ascon_sponge));

	f->buffer = vmalloc(BUFFER_SIZE);
	KUNIT_ASSERT_NOT_NULL(test, f->buffer);
	prandom_seed_state(&f->random, 1);
	prandom_bytes_state(&f->random, f->buffer, BUFFER_SIZE);
	return 0;
}

static void fixture_exit(struct kunit *test)
{
	struct fixture *f = test->priv;

	if (!f)
		return;
	timer_delete_sync(&f->timer);
	vfree(f->buffer);
	crypto_free_shash(f->tfm);
	crypto_free_shash(f->cpu);
}

#define DEFINE_TEST(property)                           \
	static void test_##property(struct kunit *test) \
	{                                               \
		check(test, property);                  \
	}

DEFINE_TEST(published_vectors)
DEFINE_TEST(random_splits)
DEFINE_TEST(no_access_past_the_end)
DEFINE_TEST(state_moves_between_drivers)
DEFINE_TEST(damaged_state_is_refused)
DEFINE_TEST(final_wipes_the_state)

static struct kunit_case ascon_cases[] = {
	KUNIT_CASE_PARAM(test_published_vectors, variant_gen_params),
	KUNIT_CASE_PARAM(test_random_splits, variant_gen_params),
	KUNIT_CASE_PARAM(test_no_access_past_the_end, variant_gen_params),
	KUNIT_CASE_PARAM(test_state_moves_between_drivers, variant_gen_params),
	KUNIT_CASE_PARAM(test_damaged_state_is_refused, variant_gen_params),
	KUNIT_CASE_PARAM(test_final_wipes_the_state, variant_gen_params),
	KUNIT_CASE_PARAM(test_softirq_breaks_into_task, variant_gen_params),
	{},
};

static struct kunit_suite ascon_suite = {
	.name = "ascon_hw",
	.init = fixture_init,
	.exit = fixture_exit,
	.test_cases = ascon_cases,
};

kunit_test_suite(ascon_suite);

MODULE_DESCRIPTION("KUnit tests of the ascon_hw drivers");
MODULE_LICENSE("Dual BSD/GPL");
