// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Someone else's program, built against the installed library. */
#include <asconhash.h>

int main(void)
{
	uint32_t digest[8], message = 0x00010203;

	ascon_hash(digest, &message, 1);
	return digest[0] != 0x8013eaaa;
}
