/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A result of "bench", for people and for spreadsheets. */
#ifndef PROF_BENCH_H
#define PROF_BENCH_H

#include <stdio.h>

#include <jansson.h>

void bench_print(const json_t *result, FILE *out);
void bench_print_csv(const json_t *result, FILE *out);

#endif /* PROF_BENCH_H */
