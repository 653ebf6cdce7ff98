/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The counts of each instruction that was translated, and the file that they go to. */
#ifndef SIMULATOR_INSTRUCTIONS_H
#define SIMULATOR_INSTRUCTIONS_H

#include <valgrind/pub_tool_basics.h>

#include "simulator/counts.h"

/* One for each time that it is translated. The reader adds them up. */
struct instruction {
	ULong count[SIMULATED_COUNTS]; /* the reads and writes are those of one execution */
	const HChar *object; /* the path of its file */
	UWord offset; /* in that file */
	struct instruction *next;
};

struct instruction *instruction_at(Addr address);

/* Start again from zero. */
void instructions_forget(void);
/*
 * Append them to @path, and forget them. As in callgrind's format, a line "ob=PATH" names the file
 * of the rows that follow. A row is an offset, in hexadecimal, and the counts.
 */
void instructions_write(const HChar *path);

#endif /* SIMULATOR_INSTRUCTIONS_H */
