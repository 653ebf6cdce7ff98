// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The known-answer test. The kernel's testmgr has no Ascon vectors, and passes anything. */

#include "ascon_selftest.h"

#define ASCON_KAT_MAX_LEN 43

/* From the Ascon team's known-answer files, whose messages are the bytes 0, 1, 2, ... */
static const struct ascon_kat {
	enum ascon_variant variant;
	unsigned int len;
	char digest[ASCON_DIGEST_SIZE + 1];
} ascon_kats[] = {
	{ ASCON_VARIANT_HASH, 0,
	  "\x73\x46\xbc\x14\xf0\x36\xe8\x7a\xe0\x3d\x09\x97\x91\x30\x88\xf5"
	  "\xf6\x84\x11\x43\x4b\x3c\xf8\xb5\x4f\xa7\x96\xa8\x0d\x25\x1f\x91" },
	{ ASCON_VARIANT_HASH, ASCON_KAT_MAX_LEN,
	  "\xdf\xa3\xd3\xca\x76\xe8\x3b\xf4\x60\xd5\x60\xc5\x97\xf7\x2c\x32"
	  "\x8b\x95\x54\x77\x23\xb8\xd1\x56\x46\xca\x37\x66\x0b\x01\x93\x4c" },
	{ ASCON_VARIANT_HASH256, 0,
	  "\x0b\x3b\xe5\x85\x0f\x2f\x6b\x98\xca\xf2\x9f\x8f\xde\xa8\x9b\x64"
	  "\xa1\xfa\x70\xaa\x24\x9b\x8f\x83\x9b\xd5\x3b\xaa\x30\x4d\x92\xb2" },
	{ ASCON_VARIANT_HASH256, ASCON_KAT_MAX_LEN,
	  "\xb4\xcb\x36\x55\xcf\xd0\xff\x0c\xd9\x59\x0f\x6f\x24\xc5\xf3\x4c"
	  "\xf9\xb2\xc6\xfa\xc8\x77\xcd\x3e\x03\x94\x25\x4d\x61\xac\xa9\x2c" },
};

/**
 * ascon_known_answers() - test a back end in both byte orders
 * @absorb: the back end
 *
 * Context: Any context.
 * Return: true if every digest is right.
 */
bool ascon_known_answers(ascon_absorb_t *absorb)
{
	u8 message[ASCON_KAT_MAX_LEN], digest[ASCON_DIGEST_SIZE];
	struct ascon_sponge sponge;

	for (size_t i = 0; i < sizeof(message); i++)
		message[i] = i;

	for (size_t i = 0; i < ARRAY_SIZE(ascon_kats); i++) {
		const struct ascon_kat *kat = &ascon_kats[i];
		/* An odd split makes a head, several whole blocks and a tail. */
		size_t split = kat->len % ASCON_BLOCK_SIZE;

		ascon_sponge_init(&sponge, kat->variant);
		ascon_sponge_update(&sponge, message, split, absorb);
		ascon_sponge_update(&sponge, message + split, kat->len - split, absorb);
		ascon_sponge_final(&sponge, digest, sizeof(digest), absorb);
		if (memcmp(digest, kat->digest, sizeof(digest)) != 0)
			return false;
	}
	return true;
}
