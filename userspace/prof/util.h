/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Messages, memory, options and clocks: what every subcommand needs. */
#ifndef PROF_UTIL_H
#define PROF_UTIL_H

#include <getopt.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

#include <asconhash.h>

#define EXIT_USAGE 2

#ifndef ARRAY_SIZE
#define ARRAY_SIZE(a) (sizeof(a) / sizeof((a)[0]))
#endif
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

extern const char *current_command;

/* To standard error, after "ascon-prof COMMAND: ". die() exits 1, usage_error() 2. */
PRINTF_LIKE(1) void notice(const char *format, ...);
PRINTF_LIKE(1) _Noreturn void die(const char *format, ...);
PRINTF_LIKE(1) _Noreturn void usage_error(const char *format, ...);

/* A status line on a terminal, which the next one replaces; elsewhere nothing. */
PRINTF_LIKE(1) void progress(const char *format, ...);
void progress_done(void);

/* These die when memory runs out. */
void *xcalloc(size_t count, size_t size);
void *xreallocarray(void *old, size_t count, size_t size);
char *xstrdup(const char *text);
PRINTF_LIKE(1) char *xasprintf(const char *format, ...);

/* getopt_long() that turns a bad option into a usage error. @shorts must start "+:" or ":". */
int next_option(int argc, char **argv, const char *shorts, const struct option *longs);

/* Values of options; a bad one is a usage error that names @option. */
uint64_t parse_size(const char *option, const char *text, uint64_t max); /* 4096, 4k, 16MiB */
long parse_integer(const char *option, const char *text, long min, long max);
double parse_number(const char *option, const char *text, double min, double max);
enum ascon_algorithm parse_algorithm(const char *text);
enum ascon_backend parse_backend(const char *text);

/* Returned by value, so that printf("%s", format_size(n).text) needs no buffer. */
struct short_text {
	char text[32];
};

struct short_text format_size(uint64_t bytes); /* "72 B", "4 KiB", "1.5 MiB" */

double clock_seconds(clockid_t clock);

#endif /* PROF_UTIL_H */
