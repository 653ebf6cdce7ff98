/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * What a hash costs on each side, after LogCA (Altaf and Wood, ISCA 2017): a fixed part and a
 * part for each byte. The kernel adds a third, since it works a page at a time.
 */
#ifndef PROF_COST_H
#define PROF_COST_H

#include <stdbool.h>
#include <stddef.h>

#define COST_BLOCK_SIZE	      8
#define COST_ROUNDS_PER_BLOCK 12
/* The most that the driver gives the device at once. */
#define COST_CHUNK_SIZE 4096

/* In seconds. */
struct cost {
	double fixed;
	double per_byte;
	double per_chunk; /* for each chunk after the first */
};

double cost_at(const struct cost *cost, size_t size);

/* Least relative squares. It needs two sizes, which if @chunked must be within one chunk. */
struct cost cost_fit(const size_t *sizes, const double *seconds, size_t count, bool chunked);

/* The size from which @device is always cheaper than @rival, in whole blocks; NAN for never. */
double cost_break_even(const struct cost *device, const struct cost *rival);

struct accelerator {
	double clock_hz;
	unsigned int rounds; /* a clock */
	double bus_seconds; /* a register access */
};

/* How long the driver holds it, on a CPU that retires one instruction a cycle of @cpu_hz. */
struct cost accelerator_cost(const struct accelerator *accelerator, double cpu_hz);
/* How long its core permutes for each byte. */
double accelerator_core_seconds(const struct accelerator *accelerator);

/* The bus time that accelerator_cost() would need to give @held; NAN if the core hides it. */
double accelerator_bus_seconds(const struct cost *held, double core_per_byte, double cpu_hz);

/* What limits a hash that takes @seconds: "system call", "bus" or "core". */
const char *cost_limit(size_t size, double seconds, const struct cost *held, double core_per_byte);

#endif /* PROF_COST_H */
