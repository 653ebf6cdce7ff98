// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause

#include "simulator/instructions.h"

#include <stdbool.h>

#include <valgrind/pub_tool_aspacemgr.h>
#include <valgrind/pub_tool_deduppoolalloc.h>
#include <valgrind/pub_tool_libcassert.h>
#include <valgrind/pub_tool_libcbase.h>
#include <valgrind/pub_tool_libcprint.h>
#include <valgrind/pub_tool_mallocfree.h>
#include <valgrind/pub_tool_vki.h>

#define PATH_POOL_BYTES 65536

static struct instruction *instructions;

/* A library can be unloaded before we write, so keep one copy of each path. */
static const HChar *keep_path(const HChar *path)
{
	static DedupPoolAlloc *paths;

	if (!paths)
		paths = VG_(newDedupPA)(PATH_POOL_BYTES, 1, VG_(malloc), "paths", VG_(free));
	return VG_(allocEltDedupPA)(paths, VG_(strlen)(path) + 1, path);
}

struct instruction *instruction_at(Addr address)
{
	const NSegment *mapping = VG_(am_find_nsegment)(address);
	const HChar *path = mapping ? VG_(am_get_filename)(mapping) : NULL;
	struct instruction *instruction = VG_(perm_malloc)(sizeof(*instruction), sizeof(ULong));

	*instruction = (struct instruction){
		.object = keep_path(path ?: "???"),
		.offset = path ? address - mapping->start + mapping->offset : address,
		.next = instructions,
	};
	instructions = instruction;
	return instruction;
}

static bool is_for_one_execution(int column)
{
	return column == SIMULATED_READS || column == SIMULATED_WRITES;
}

void instructions_forget(void)
{
	for (struct instruction *at = instructions; at; at = at->next)
		for (int i = 0; i < SIMULATED_COUNTS; i++)
			if (!is_for_one_execution(i))
				at->count[i] = 0;
}

static void write_row(VgFile *file, const struct instruction *instruction)
{
	VG_(fprintf)(file, "0x%lx", instruction->offset);
	for (int i = 0; i < SIMULATED_COUNTS; i++) {
		ULong times = is_for_one_execution(i) ? instruction->count[SIMULATED_EXECUTED] : 1;

		VG_(fprintf)(file, " %llu", times * instruction->count[i]);
	}
	VG_(fprintf)(file, "\n");
}

void instructions_write(const HChar *path)
{
	VgFile *file = VG_(fopen)(path, VKI_O_WRONLY | VKI_O_CREAT | VKI_O_APPEND, 0600);
	const HChar *object = NULL;

	/* The reader notices a process that leaves no counts. */
	if (!file)
		return;
	for (const struct instruction *at = instructions; at; at = at->next) {
		if (!at->count[SIMULATED_EXECUTED])
			continue;
		if (at->object != object)
			VG_(fprintf)(file, "ob=%s\n", at->object);
		object = at->object;
		write_row(file, at);
	}
	VG_(fclose)(file);
	instructions_forget();
}
