/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Inside judge(): what follows from a measurement by arithmetic, before any rule is applied. */
#ifndef PROF_VERDICT_FACTS_H
#define PROF_VERDICT_FACTS_H

#include "verdict.h"

/* Whatever takes half of the time is the bound. Between these it is too close to call. */
#define UNDER_HALF 0.45
#define OVER_HALF  0.55

/* Any of them may be NAN, and a comparison with NAN is false: no rule fires on an unknown. */
struct facts {
	double ipc;
	bool implausible;
	double seconds; /* the CPU time that the counts describe */
	double kernel, waiting, device; /* shares of time */
	bool device_shared; /* other processes used it too */

	double traffic; /* bytes from memory */
	const char *traffic_source;

	/* Shares of @seconds. */
	double bandwidth; /* at least: the traffic, at the most that memory gives */
	double overlapped; /* at least: the misses, all overlapping as far as they can */
	double latency; /* at most: the misses, one after another */
	double cache_latency; /* the same for those that a lower cache answered */
	double core; /* about: issuing the instructions, and recovering from wrong branches */
	double stall; /* seen: by a counter of memory stalls, or by sampling */
	const char *stall_source;
};

void derive_facts(const struct measurement *m, struct facts *f);
/* Fill the evidence, the warnings and the advice, once the verdict stands. */
void explain(const struct measurement *m, const struct facts *f, struct verdict *v);

#endif /* PROF_VERDICT_FACTS_H */
