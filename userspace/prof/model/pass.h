/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The ways in which a command is run again, to learn what its first run did not tell. */
#ifndef PROF_MODEL_PASS_H
#define PROF_MODEL_PASS_H

enum pass {
	PASS_COUNT, /* instructions alone, into no site: to compare with another pass */
	PASS_CALLS, /* the instructions of each site */
	PASS_TRAFFIC, /* and the misses: by our simulator all, by callgrind those of L2 and beyond */
	PASS_PREFETCH, /* the rest by callgrind: those of L1, and of L2 behind a prefetcher */
};

#endif /* PROF_MODEL_PASS_H */
