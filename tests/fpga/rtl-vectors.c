// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * usage: rtl-vectors ROUNDS_PER_CLOCK ALGORITHM
 *
 * Print the Ascon team's known-answer file for an algorithm, with every permutation done by the
 * RTL. No code is shared with the library, so that the two cannot agree on a mistake.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

static const struct algorithm {
	const char *name;
	uint64_t iv;
	bool big_endian;
	bool customized;
	size_t longest, digest_size;
} algorithms[] = {
	{ "ascon-hash", 0x00400c0000000100, true, false, 1024, 32 },
	{ "ascon-hash256", 0x0000080100cc0002, false, false, 1024, 32 },
	{ "ascon-xof128", 0x0000080000cc0003, false, false, 1024, 64 },
	{ "ascon-cxof128", 0x0000080000cc0004, false, true, 32, 64 },
};

static struct bench bench;
static const struct algorithm *alg;

/* Now and then the state leaves the device and comes back, as it does between chunks. */
static void absorb_padded(const uint8_t *data, size_t size)
{
	size_t blocks = size / 8, first = bench_random(&bench) % (blocks + 1);
	uint32_t state[STATE_WORDS];
	uint8_t last[8] = { 0 };

	bench_absorb(&bench, data, first);
	if (bench_random(&bench) % 4 == 0) {
		bench_save(&bench, state);
		bench_load(&bench, alg->big_endian, state);
	}
	bench_absorb(&bench, data + 8 * first, blocks - first);
	memcpy(last, data + 8 * blocks, size % 8);
	last[size % 8] = alg->big_endian ? 0x80 : 0x01;
	bench_absorb(&bench, last, 1);
}

static void print_field(const char *name, const uint8_t *data, size_t size)
{
	printf("%s = ", name);
	for (size_t i = 0; i < size; i++) {
		putchar("0123456789ABCDEF"[data[i] >> 4]);
		putchar("0123456789ABCDEF"[data[i] & 15]);
	}
	putchar('\n');
}

static void print_vector(const uint8_t *counting, size_t size, size_t custom_size)
{
	const uint32_t initial[STATE_WORDS] = { alg->iv, alg->iv >> 32 };
	const uint8_t *custom = counting + 0x10, zero[8] = { 0 };
	uint8_t digest[64] = { 0 };

	bench_load(&bench, alg->big_endian, initial);
	bench_absorb(&bench, zero, 1);
	if (alg->customized) {
		const uint8_t bits[8] = { 8 * custom_size, 8 * custom_size >> 8 };

		bench_absorb(&bench, bits, 1);
		absorb_padded(custom, custom_size);
	}
	absorb_padded(counting, size);
	for (size_t at = 0; at < alg->digest_size; at += 8) {
		uint64_t x0 = bench_read(&bench, ASCON_REG_STATE);

		x0 |= (uint64_t)bench_read(&bench, ASCON_REG_STATE + 4) << 32;
		for (unsigned int i = 0; i < 8; i++)
			digest[at + i] = x0 >> 8 * (alg->big_endian ? 7 - i : i);
		bench_absorb(&bench, zero, 1);
	}
	if (bench_read(&bench, ASCON_REG_STATUS) & ASCON_STATUS_ERROR) {
		fprintf(stderr, "the error bit is set after %zu bytes\n", size);
		exit(1);
	}

	print_field("Msg", counting, size);
	if (alg->customized)
		print_field("Z", custom, custom_size);
	print_field("MD", digest, alg->digest_size);
	putchar('\n');
}

int main(int argc, char **argv)
{
	unsigned int count = 0;
	uint8_t counting[1024];

	for (size_t i = 0; argc == 3 && i < sizeof(algorithms) / sizeof(*algorithms); i++)
		if (!strcmp(argv[2], algorithms[i].name))
			alg = &algorithms[i];
	if (!alg) {
		fputs("usage: rtl-vectors ROUNDS_PER_CLOCK ALGORITHM\n", stderr);
		return 2;
	}
	for (size_t i = 0; i < sizeof(counting); i++)
		counting[i] = i;

	bench_open(&bench, strtoul(argv[1], NULL, 10));
	for (size_t size = 0; size <= alg->longest; size++) {
		for (size_t custom = 0; custom <= (alg->customized ? 32 : 0); custom++) {
			printf("Count = %u\n", ++count);
			print_vector(counting, size, custom);
		}
	}
	bench_close(&bench);
	return 0;
}
