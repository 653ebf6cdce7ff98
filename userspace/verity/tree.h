/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* dm-verity's hash tree, in format 1 and without a superblock. */
#ifndef VERITY_TREE_H
#define VERITY_TREE_H

#include <asconhash.h>

#define SALT_MAX       256 /* as in veritysetup */
#define BLOCK_SIZE_MIN 512
#define BLOCK_SIZE_MAX 65536

/* Whole blocks of a file or device. */
struct extent {
	const char *path;
	int fd;
	uint64_t first, count;
};

struct tree {
	enum ascon_algorithm algorithm;
	size_t block_size; /* of data and of hashes */
	uint8_t salt[SALT_MAX];
	size_t salt_len;
	struct extent data, hashes;
	uint8_t root[ASCON_HASH_BYTES];
};

/* How many blocks of hashes the data needs. One block of data needs none. */
uint64_t tree_blocks(const struct tree *tree);

/* Write tree->hashes and set tree->root. Exits with a message on failure. */
void tree_build(struct tree *tree);

#endif /* VERITY_TREE_H */
