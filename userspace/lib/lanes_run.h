/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The one ascon_lanes_fn, over the compiler's generic vectors. A layout (lanes_plain.h or
 * lanes_sliced.h) includes this, having said how one word of every lane lies in PARTS vectors:
 *
 * pack(), unpack()	to the layout from a lane in each 64-bit element, and back
 * rotated()		a part of a word, after the word is rotated right
 * NOT_SHARED(byte)	an initializer for a word that is ~byte in every lane
 */

#include "ascon_sbox.h"
#include "lanes.h"

#define ELEMENTS (VECTOR_BYTES / 8)
#define LANES	 (PARTS * ELEMENTS)

_Static_assert(LANES <= ASCON_LANES_MAX, "callers have arrays of this size");

/* The S-box leaves word 2 complemented, and the next round's constant puts that right. */
#define NOT_CONSTANT(round) NOT_SHARED(ASCON_ROUND_CONSTANT(round))

static const vector not_constants[ASCON_ROUNDS][PARTS] = {
	NOT_CONSTANT(0), NOT_CONSTANT(1), NOT_CONSTANT(2),  NOT_CONSTANT(3),
	NOT_CONSTANT(4), NOT_CONSTANT(5), NOT_CONSTANT(6),  NOT_CONSTANT(7),
	NOT_CONSTANT(8), NOT_CONSTANT(9), NOT_CONSTANT(10), NOT_CONSTANT(11),
};

static __always_inline void diffuse(vector out[PARTS], const vector in[PARTS], unsigned int a,
				    unsigned int b)
{
#pragma GCC unroll 16
	for (unsigned int part = 0; part < PARTS; part++)
		out[part] = in[part] ^ rotated(in, part, a) ^ rotated(in, part, b);
}

static __always_inline void permute(vector x[ASCON_WORDS][PARTS])
{
	for (unsigned int round = 0; round < ASCON_ROUNDS; round++) {
		vector y[ASCON_WORDS][PARTS];

#pragma GCC unroll 16
		for (unsigned int part = 0; part < PARTS; part++) {
			const vector x12 = x[1][part] ^ x[2][part] ^ not_constants[round][part];
			const vector x34 = x[3][part] ^ x[4][part];
			const vector x04 = x[0][part] ^ x[4][part];

			y[0][part] = x34 ^ (x[1][part] | (x04 ^ x12));
			y[1][part] = x04 ^ (x12 | (x[1][part] ^ x[3][part]));
			y[2][part] = x12 ^ (~x[3][part] & x[4][part]);
			y[3][part] = x12 ^ (x[0][part] | x34);
			y[4][part] = x34 ^ (x[1][part] & ~x04);
		}
		diffuse(x[1], y[1], 61, 39);
		diffuse(x[3], y[3], 10, 17);
		diffuse(x[4], y[4], 7, 41);
		diffuse(x[2], y[2], 1, 6);
		diffuse(x[0], y[0], 19, 28);
	}
}

static __always_inline void swap_bytes(vector word[PARTS])
{
#pragma GCC unroll 16
	for (unsigned int part = 0; part < PARTS; part++)
		word[part] = shuffle(word[part], byte_numbers() ^ 7);
}

/* Read the 8 bytes at @offset from each lane's pointer, and byte-swap them if @swap. */
static __always_inline void load(vector word[PARTS], void *const lanes[], size_t offset, bool swap)
{
#pragma GCC unroll 16
	for (unsigned int part = 0; part < PARTS; part++) {
		vector elements = { 0 };

#pragma GCC unroll 16
		for (unsigned int i = 0; i < ELEMENTS; i++)
			elements[i] = get_unaligned_le64((u8 *)lanes[part * ELEMENTS + i] + offset);
		word[part] = elements;
	}
	if (swap)
		swap_bytes(word);
	pack(word);
}

static __always_inline void store(const vector packed[PARTS], void *const lanes[], size_t offset,
				  bool swap)
{
	vector word[PARTS];

#pragma GCC unroll 16
	for (unsigned int part = 0; part < PARTS; part++)
		word[part] = packed[part];
	unpack(word);
	if (swap)
		swap_bytes(word);
#pragma GCC unroll 16
	for (unsigned int lane = 0; lane < LANES; lane++)
		put_unaligned_le64(word[lane / ELEMENTS][lane % ELEMENTS],
				   (u8 *)lanes[lane] + offset);
}

static __always_inline void complement(vector word[PARTS])
{
#pragma GCC unroll 16
	for (unsigned int part = 0; part < PARTS; part++)
		word[part] = ~word[part];
}

static void run(void *const states[], void *const bytes[], size_t nblocks, enum ascon_order order,
		enum ascon_direction direction)
{
	const bool swap = order == ASCON_BIG_ENDIAN;
	const size_t len = nblocks * ASCON_BLOCK_SIZE;
	vector x[ASCON_WORDS][PARTS], block[PARTS] = { 0 };

#pragma GCC unroll 16
	for (size_t i = 0; i < ASCON_WORDS; i++)
		load(x[i], states, i * sizeof(u64), false);
	complement(x[2]);

	/* Each block is read a turn early, so that packing it overlaps the permutation. */
	if (direction == ASCON_ABSORB)
		load(block, bytes, 0, swap);
	for (size_t offset = 0; offset < len; offset += ASCON_BLOCK_SIZE) {
#pragma GCC unroll 16
		for (unsigned int part = 0; part < PARTS; part++)
			x[0][part] ^= block[part];
		if (direction == ASCON_ABSORB && offset + ASCON_BLOCK_SIZE < len)
			load(block, bytes, offset + ASCON_BLOCK_SIZE, swap);
		permute(x);
		if (direction == ASCON_SQUEEZE)
			store(x[0], bytes, offset, swap);
	}

	complement(x[2]);
#pragma GCC unroll 16
	for (size_t i = 0; i < ASCON_WORDS; i++)
		store(x[i], states, i * sizeof(u64), false);
}
