/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Running other programs. However we end, they and our scratch files do not outlive us. */
#ifndef PROF_RUN_H
#define PROF_RUN_H

#include <sys/resource.h>
#include <sys/types.h>

#include "util.h"

/* A command line that owns its strings. Start from { 0 }; v ends with NULL. */
struct args {
	char **v;
	size_t count;
};

PRINTF_LIKE(2) void args_addf(struct args *args, const char *format, ...);
void args_extend(struct args *args, const char *const *words);
#define args_add(args, ...) args_extend(args, (const char *const[]){ __VA_ARGS__, NULL })
void args_free(struct args *args);
/* The words, quoted where a shell would need it. Free it. */
char *args_quote(char *const *words);

/* Where PATH has this program, or NULL. Free it. */
char *find_tool(const char *name);
/* Dies, naming the Debian package, unless PATH has it. */
void need_tool(const char *name, const char *package);

/* A name in a private, flat directory that goes when we do. Free it. */
char *scratch_path(const char *name);
/* The first @max bytes of a file as a string, or NULL. Free it. */
char *read_text(const char *path, size_t max);

/* A descriptor left at 0 is not used: the child gets ours. */
struct spawn_options {
	int in, out, err;
	int keep[2]; /* more descriptors for the child */
	int gate; /* the child reads a byte from this before it executes the program */
	bool group; /* in a process group of its own, which dies as one */
	bool tool; /* that, and in the C locale */
};

/* A program that cannot be executed says so on its standard error, and exits 127. */
pid_t spawn(char *const *argv, const struct spawn_options *options);
/* Wait for a child and return its wait status. @usage may be NULL. */
int reap(pid_t pid, struct rusage *usage);
/* Whether it has ended, or does within @seconds. It still has to be reaped. */
bool ends_within(pid_t pid, double seconds);
/* "exited with status 3", "was killed by signal 11 (Segmentation fault)". Free it. */
char *describe_status(int status);

double timeval_seconds(struct timeval time);

/* These are closed on exec, are never 0, 1 or 2, and die on failure. */
void open_pipe(int fds[2]);
int open_file(const char *path, int flags);

/* For handshakes over pipes. Each returns false if the other side has gone. */
bool send_line(int fd, const char *line);
bool await_line(int fd);

#endif /* PROF_RUN_H */
