// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Each block's digest is H(salt || block). The digests of one level, packed into blocks and
 * padded with zeros, are the next level, until one block is left: its digest is the root.
 * The top level lies first on the device. Each level is read back to make the next, so
 * memory does not grow with the volume.
 */

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "tree.h"

/* Blocks hashed side by side. Their digests fill whole blocks of any size. */
#define BATCH (BLOCK_SIZE_MAX / ASCON_HASH_BYTES)

#define PROGRESS_EVERY (64 << 20)

static uint64_t blocks_above(const struct tree *tree, uint64_t count)
{
	return howmany(count, tree->block_size / ASCON_HASH_BYTES);
}

uint64_t tree_blocks(const struct tree *tree)
{
	uint64_t total = 0;

	for (uint64_t count = tree->data.count; count > 1; total += count)
		count = blocks_above(tree, count);
	return total;
}

static void read_all(const struct extent *from, uint8_t *buffer, size_t len, uint64_t offset)
{
	for (size_t done = 0; done < len;) {
		ssize_t got = pread(from->fd, buffer + done, len - done, (off_t)(offset + done));

		if (got < 0)
			err(EXIT_FAILURE, "cannot read %s", from->path);
		if (!got)
			errx(EXIT_FAILURE, "%s shrank while it was being read", from->path);
		done += got;
	}
}

static void write_all(const struct extent *to, const uint8_t *buffer, size_t len, uint64_t offset)
{
	for (size_t done = 0; done < len;) {
		ssize_t put = pwrite(to->fd, buffer + done, len - done, (off_t)(offset + done));

		if (put <= 0)
			err(EXIT_FAILURE, "cannot write %s", to->path);
		done += put;
	}
}

/* The digests of @count blocks from @start within @level. */
static void hash_blocks(const struct tree *tree, const struct extent *level, uint64_t start,
			size_t count, uint8_t *digests)
{
	static struct ascon_state states[BATCH], *pointers[BATCH];
	static const void *blocks[BATCH];
	static uint8_t buffer[8 << 20];
	static size_t lens[BATCH];
	struct ascon_state salted;

	ascon_init(&salted, tree->algorithm);
	ascon_update(&salted, tree->salt, tree->salt_len);

	for (size_t done = 0, step; done < count; done += step) {
		step = MIN(count - done, sizeof(buffer) / tree->block_size);
		read_all(level, buffer, step * tree->block_size,
			 (level->first + start + done) * tree->block_size);
		for (size_t i = 0; i < step; i++) {
			states[i] = salted;
			pointers[i] = &states[i];
			blocks[i] = buffer + i * tree->block_size;
			lens[i] = tree->block_size;
		}
		if (ascon_update_many(pointers, blocks, lens, step) ||
		    ascon_final_many(pointers, digests + done * ASCON_HASH_BYTES, ASCON_HASH_BYTES,
				     step))
			errx(EXIT_FAILURE, "libasconhash refused a batch of blocks");
	}
}

static void show_progress(const struct tree *tree, uint64_t done, uint64_t total)
{
	if (!done || done * tree->block_size % PROGRESS_EVERY || !isatty(STDERR_FILENO))
		return;
	/* The cursor goes back, so that whatever is printed next covers the line. */
	fprintf(stderr, "ascon-verity: %2d%%\r", (int)(100 * done / total));
}

static void build_level(const struct tree *tree, const struct extent *below,
			const struct extent *level)
{
	static uint8_t digests[BATCH * ASCON_HASH_BYTES];

	for (uint64_t done = 0; done < below->count; done += BATCH) {
		size_t count = MIN(below->count - done, BATCH);

		if (below->count == tree->data.count)
			show_progress(tree, done, below->count);
		memset(digests, 0, sizeof(digests));
		hash_blocks(tree, below, done, count, digests);
		write_all(level, digests, blocks_above(tree, count) * tree->block_size,
			  level->first * tree->block_size + done * ASCON_HASH_BYTES);
	}
}

void tree_build(struct tree *tree)
{
	struct extent below = tree->data, level = tree->hashes;

	level.first += level.count;
	while (below.count > 1) {
		level.count = blocks_above(tree, below.count);
		level.first -= level.count;
		build_level(tree, &below, &level);
		below = level;
	}
	hash_blocks(tree, &below, 0, 1, tree->root);
}
