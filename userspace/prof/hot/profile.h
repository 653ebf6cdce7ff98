/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Where the time went: functions, and the time spent in each stack of them. */
#ifndef PROF_PROFILE_H
#define PROF_PROFILE_H

#include <stdbool.h>
#include <stddef.h>

#include <jansson.h>

enum function_kind {
	FUNCTION_USER,
	FUNCTION_KERNEL,
	FUNCTION_STATE, /* not code, but a line for time: waiting, the accelerator, the gap */
};

/* All times are in seconds, summed over threads. */
struct function {
	char *name;
	char *object; /* the path of its program or library, the kernel or a module; or "" */
	char *source; /* its file, or NULL */
	enum function_kind kind;
	bool unnamed; /* it stands for all of an object's code that has no symbol */
	bool has_body; /* it was seen other than inlined */
	double calls; /* NAN unless counted */
	unsigned int some_line; /* of @source */
	json_t *lines; /* self time by line number, or NULL */

	/* From profile_sum(). A recursive function counts once in a stack. */
	double self, total;
	double called; /* the part of @total in which it was not inlined */
	double on_cpu; /* the part of @total that is not on a line of its own */
	double in_syscalls; /* the part of @total in system calls that it made */
	double depth; /* its mean distance from the root */
	const struct function *host; /* one that it was inlined into, or else itself */
};

struct frame {
	unsigned int function;
	unsigned int line; /* in its source, or 0; stacks that differ only here are one */
	bool inlined;
};

struct stack {
	struct frame *frames; /* from the root */
	size_t depth;
	double seconds;
};

struct profile {
	struct function *functions;
	size_t function_count;
	struct stack *stacks;
	size_t stack_count;
	double seconds; /* all stacks together: 100% */

	const char *event;
	long frequency;
	unsigned long samples;
	double attributed; /* what the samples stand for */
	double wall, cpu, system, waiting, device;
	bool user_only; /* we may not sample the kernel */
	bool has_inlines; /* addr2line was there to ask */
	bool exact; /* calls were counted */
	json_t *call_counts; /* by caller and callee: see profile_edge_key() */
	json_t *warnings;

	json_t *function_index, *stack_index;
};

void profile_init(struct profile *profile);
void profile_free(struct profile *profile);

/* Without the suffixes of compilers and linkers, and without C++ parameters. Free it. */
char *plain_symbol(const char *symbol);

/* The index of a function, or -1. */
long profile_find(const struct profile *profile, const char *name, const char *object);
/* The same, but it is added if need be. That moves the others. */
unsigned int profile_function(struct profile *profile, const char *name, const char *object,
			      enum function_kind kind);
void profile_add_stack(struct profile *profile, const struct frame *frames, size_t depth,
		       double seconds);

struct edge_key {
	char text[24];
};

struct edge_key profile_edge_key(unsigned int caller, unsigned int callee);

/* Give the accelerator, waiting and CPU time that has no samples their own lines. */
void profile_account(struct profile *profile);
/* Sum the stacks into the functions. */
void profile_sum(struct profile *profile);
/* Warn of what makes the profile less than it seems. Needs the sums. */
void profile_review(struct profile *profile);

/* The functions by falling self time, then total. Free it. */
const struct function **profile_ranking(const struct profile *profile);
double profile_percent(const struct profile *profile, double seconds);
/* The time in stacks that have @callee somewhere below @caller. */
double profile_under(const struct profile *profile, const struct function *callee,
		     const struct function *caller);
/* Is it what the C library runs before main() or a thread's function? */
bool is_start_up(const struct function *function);

#endif /* PROF_PROFILE_H */
