// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Print the Ascon-Hash256 of 4 GiB + 1 zero bytes, passed in one call.
 *
 * usage: huge BACKEND
 */

#include <stdio.h>
#include <sys/mman.h>

#include <asconhash.h>

#define LENGTH ((1ULL << 32) + 1)

int main(int argc, char **argv)
{
	uint8_t digest[ASCON_HASH_BYTES];
	enum ascon_backend backend;
	struct ascon_hasher *hasher;
	void *zeros;

	if (argc != 2 || ascon_backend_from_name(argv[1], &backend) || sizeof(size_t) < 8) {
		fputs("usage, on a 64-bit machine: huge BACKEND\n", stderr);
		return 2;
	}
	/* Never written, so it takes no memory. */
	zeros = mmap(NULL, (size_t)LENGTH, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	hasher = ascon_hasher_open(ASCON_HASH256, backend, NULL);
	if (zeros == MAP_FAILED || !hasher ||
	    ascon_hasher_digest(hasher, digest, sizeof(digest), zeros, (size_t)LENGTH)) {
		perror("huge");
		return 1;
	}
	ascon_hasher_close(hasher);
	for (size_t i = 0; i < sizeof(digest); i++)
		printf("%02x", digest[i]);
	putchar('\n');
	return 0;
}
