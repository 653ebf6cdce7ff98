// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * A program whose profile is known. All work is the same dependent chain, so time goes as steps:
 *
 *	main -> process -> encode -> mix (inlined)	60%, in 1 call a round
 *			-> check  -> tiny		30%, in 30,000 calls a round
 *			-> descend (recursive)		10%
 *
 * usage: hot-shares [ROUNDS [SLEEP_MS [THREADS]]]. It prints the seconds that the rounds took.
 */

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define TINY_STEPS 40
#define TINY_CALLS 30000
#define TENTH	   (TINY_STEPS * TINY_CALLS / 3)

#define KEEP(x) ({ asm volatile("" : "+r"(x)); })
#define STEPS(x, count)                                      \
	do {                                                 \
		for (long step = (count); step; step--) {    \
			(x) = ((x) ^ (x) >> 7) * 0x2545f491; \
			KEEP(x);                             \
		}                                            \
	} while (0)
#define APART __attribute__((noinline, noclone))

static inline __attribute__((always_inline)) uint32_t mix(uint32_t x)
{
	STEPS(x, 6 * TENTH);
	return x;
}

static APART uint32_t encode(uint32_t x)
{
	return mix(x) + 1;
}

static APART uint32_t tiny(uint32_t x)
{
	STEPS(x, TINY_STEPS);
	return x;
}

static APART uint32_t check(uint32_t x)
{
	for (int i = 0; i < TINY_CALLS; i++)
		x = tiny(x);
	return x;
}

/* NOLINTNEXTLINE(misc-no-recursion): a recursive function must count once in each stack. */
static APART uint32_t descend(uint32_t x, int depth)
{
	if (depth)
		x = descend(x, depth - 1);
	STEPS(x, TENTH / 4);
	KEEP(x);
	return x;
}

static APART void *process(void *rounds)
{
	uint32_t x = 1;

	for (long i = 0; i < *(long *)rounds; i++)
		x = descend(check(encode(x)), 3);
	KEEP(x);
	return NULL;
}

static long argument(int argc, char **argv, int index, long otherwise)
{
	return index < argc ? strtol(argv[index], NULL, 10) : otherwise;
}

int main(int argc, char **argv)
{
	long rounds = argument(argc, argv, 1, 100);
	long threads = argument(argc, argv, 3, 1);
	struct timespec start, end;
	pthread_t second;

	usleep(1000 * argument(argc, argv, 2, 0));
	clock_gettime(CLOCK_MONOTONIC, &start);
	if (threads > 1 && pthread_create(&second, NULL, process, &rounds))
		return 1;
	process(&rounds);
	if (threads > 1)
		pthread_join(second, NULL);
	clock_gettime(CLOCK_MONOTONIC, &end);
	printf("%.6f\n",
	       (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec) * 1e-9);
	return 0;
}
