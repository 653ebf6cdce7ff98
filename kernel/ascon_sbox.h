/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
#ifndef ASCON_SBOX_H
#define ASCON_SBOX_H

/* The constants of the 12 rounds run 0xf0, 0xe1, ... 0x4b. */
#define ASCON_ROUNDS		    12
#define ASCON_ROUND_CONSTANT(round) (0xf0 - 0x0f * (round))

/*
 * The S-box of @x[0..4] into @y[0..4], on words or vectors of any width. Factoring each
 * output's algebraic normal form around three shared sums takes 15 operations, given
 * and-not and or-not, where the specification's circuit takes 17.
 */
#define ASCON_SBOX(y, x)                                        \
	do {                                                    \
		const __typeof__((x)[0]) x12 = (x)[1] ^ (x)[2]; \
		const __typeof__((x)[0]) x34 = (x)[3] ^ (x)[4]; \
		const __typeof__((x)[0]) x04 = (x)[0] ^ (x)[4]; \
                                                                \
		(y)[0] = x34 ^ ((x)[1] | (x04 ^ x12));          \
		(y)[1] = x04 ^ (x12 | ((x)[1] ^ (x)[3]));       \
		(y)[2] = x12 ^ ((x)[3] | ~(x)[4]);              \
		(y)[3] = x12 ^ ((x)[0] | x34);                  \
		(y)[4] = x34 ^ ((x)[1] & ~x04);                 \
	} while (0)

#endif /* ASCON_SBOX_H */
