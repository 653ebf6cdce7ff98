/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* This machine's limits: measured once, and kept in the user's cache directory. */
#ifndef PROF_CALIBRATION_H
#define PROF_CALIBRATION_H

#include <stdbool.h>

#include <jansson.h>

struct calibration {
	bool counted; /* the IPCs are from counters, not from known counts over time */
	double threshold, compute_ipc, memory_ipc;
	double clock_hz, peak; /* instructions a second */

	/* Bytes a second. All but the last are one CPU's. */
	double bandwidth, write_bandwidth, cache_bandwidth, total_bandwidth;
	/* What a load costs: from memory, from memory among independent ones, and from caches. */
	double latency_ns, gather_ns, cache_latency_ns, l2_latency_ns;

	/* Bytes. @cache_held is what the last level was seen to hold for one program. */
	double line, l1, l2, cache, cache_held, working_set;
	/* The share of a stream's lines that the event cache-misses counts; 0 without it. */
	double stream_misses;
	/* The share of its time that the calibration had a CPU. Others spoil it, and the caches. */
	double cpu_share;
};

#define CALIBRATION_BUSY 0.7 /* a cpu_share under this */

/* Dies if perf does not work. */
void calibration_measure(struct calibration *calibration);
void calibration_to_json(json_t *result, const struct calibration *calibration);

/* The cache file, or NULL with no home directory. Free it. */
char *calibration_path(void);
/* Returns false, having said why, if it cannot be kept. */
bool calibration_save(const struct calibration *calibration);
/* From the cache; one that is missing, damaged or another machine's is made again. */
void calibration_get(struct calibration *calibration);

#endif /* PROF_CALIBRATION_H */
