/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Three levels of data cache, and a prefetcher behind the second. Lines go by their numbers. */
#ifndef SIMULATOR_CACHES_H
#define SIMULATOR_CACHES_H

#include <valgrind/pub_tool_basics.h>

#include "simulator/counts.h"

#define LEVELS 3

struct cache {
	UWord sets; /* a power of two */
	UWord ways;
	UWord *lines; /* each set's, with the most recently used first */
};

extern struct cache caches[LEVELS];
/* The first line of each of L1's sets. To use one again changes nothing, and needs no call. */
extern UWord *latest_lines;

/* Once the sets and ways are known. */
void caches_init(void);

/* Use @line, and add its misses to an instruction's @count. */
void caches_read(ULong count[SIMULATED_COUNTS], UWord line);
void caches_write(ULong count[SIMULATED_COUNTS], UWord line);

#endif /* SIMULATOR_CACHES_H */
