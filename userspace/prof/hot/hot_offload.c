// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Which function to put in hardware. It reads nothing but the profile. */

#include <math.h>
#include <string.h>

#include "hot.h"

/* Functions whose gains are this close are one chain of callers around the same work. */
#define SAME_WORK 0.9
/* A caller that has this much of the time is the program, if a callee has a worthwhile part. */
#define WHOLE_PROGRAM 0.9
#define WORTHWHILE    0.3
/* That is, if it does no more than this much of the work itself. */
#define OWN_WORK   0.15
#define LEAST_GAIN 0.05

struct search {
	const struct profile *profile;
	const struct offload_rules *rules;
	bool in_module; /* our hash, done by the kernel */
};

static bool is_in_module(const struct function *function)
{
	return function->kind == FUNCTION_KERNEL && strstr(function->object, "ascon_hw");
}

static bool is_candidate(const struct search *search, const struct function *function)
{
	if (function->kind == FUNCTION_STATE || function->unnamed || is_start_up(function) ||
	    !strcmp(function->name, "main") || function->on_cpu <= 0)
		return false;
	/* Of our own workload only the hash is of interest, not the loop that calls it. */
	if (!isnan(search->rules->messages))
		return search->in_module ? is_in_module(function) :
					   !strncmp(function->name, "ascon_", strlen("ascon_"));
	/* A command's author cannot move the rest of the kernel. */
	return function->kind == FUNCTION_USER || is_in_module(function);
}

/* Our hash is called once a message or more often. */
static double calls_of(const struct search *search, const struct function *function)
{
	return isnan(function->calls) ? search->rules->messages : function->calls;
}

/* The time saved if the work took none. What is on the accelerator already cannot be saved. */
static double gain(const struct search *search, const struct function *function)
{
	if (!is_candidate(search, function))
		return 0;
	/* Inlined code has no calls to count, so the function around it stands for it if it can. */
	if (!function->has_body)
		return strcmp(function->host->name, "main") != 0 ? 0 : function->on_cpu;
	return fmin(function->on_cpu, function->called) -
	       fmax(calls_of(search, function), 0) * search->rules->call_overhead;
}

static bool makes_syscalls(const struct function *function)
{
	return function->in_syscalls > 0.01 * function->total;
}

/*
 * Of a chain of callers, the innermost is the least to build, but only counted calls can show
 * that it has enough to do in each. Without them, the outermost is the one that surely has most.
 */
static bool is_better(const struct function *a, const struct function *b)
{
	/* Hardware cannot make them. */
	if (makes_syscalls(a) != makes_syscalls(b))
		return makes_syscalls(b);
	if (isnan(a->calls) != isnan(b->calls))
		return isnan(b->calls);
	return isnan(a->calls) ? a->depth < b->depth : a->depth > b->depth;
}

/* The best of the functions that have less than @limit seconds. */
static const struct function *best_below(const struct search *search, double limit)
{
	const struct function *first = search->profile->functions, *best = NULL;
	const struct function *end = first + search->profile->function_count;
	double most = 0;

	for (const struct function *function = first; function < end; function++)
		if (function->on_cpu < limit)
			most = fmax(most, gain(search, function));
	if (most < LEAST_GAIN * search->profile->seconds)
		return NULL;
	for (const struct function *function = first; function < end; function++)
		if (function->on_cpu < limit && gain(search, function) >= SAME_WORK * most &&
		    (!best || is_better(function, best)))
			best = function;
	return best;
}

/* The self time of the functions that have @least seconds or more, with what they inline. */
static double own_work(const struct profile *profile, double least)
{
	double seconds = 0;

	for (size_t i = 0; i < profile->function_count; i++)
		if (profile->functions[i].self > 0 && profile->functions[i].host->on_cpu >= least)
			seconds += profile->functions[i].self;
	return seconds;
}

static const struct function *choose(const struct search *search)
{
	double whole = WHOLE_PROGRAM * search->profile->attributed;
	const struct function *best = best_below(search, INFINITY), *part;

	if (!best || best->on_cpu < whole || !isnan(search->rules->messages) ||
	    own_work(search->profile, SAME_WORK * best->on_cpu) > OWN_WORK * best->on_cpu)
		return best;
	part = best_below(search, SAME_WORK * best->on_cpu);
	return part && gain(search, part) >= WORTHWHILE * best->on_cpu ? part : best;
}

/* The innermost real function is the most telling, or else the outermost inlined one. */
static bool is_better_core(const struct function *a, const struct function *b)
{
	if (!b || a->has_body != b->has_body)
		return !b || a->has_body;
	return a->has_body ? a->depth > b->depth : a->depth < b->depth;
}

struct offload_point find_offload_point(const struct profile *profile,
					const struct offload_rules *rules)
{
	struct offload_point point = { .call_overhead = rules->call_overhead };
	const struct function *end = profile->functions + profile->function_count;
	struct search search = { profile, rules, false };
	double period = 1.0 / (double)profile->frequency;
	const struct function *best;

	for (const struct function *function = profile->functions; function < end; function++)
		search.in_module |= is_in_module(function);
	best = choose(&search);

	for (const struct function *function = profile->functions; function < end; function++) {
		if (!is_candidate(&search, function) ||
		    function->on_cpu < 2 * LEAST_GAIN * profile->seconds)
			continue;
		if (function->has_body && gain(&search, function) <= 0 &&
		    (!point.too_small || function->on_cpu > point.too_small->on_cpu))
			point.too_small = function;
		if (best && function != best && function->on_cpu >= SAME_WORK * best->on_cpu &&
		    is_better_core(function, point.core) &&
		    profile_under(profile, function, best) >= SAME_WORK * best->on_cpu)
			point.core = function;
	}
	if (!best)
		return point;

	point.function = best;
	point.share = fmin(1, best->on_cpu / profile->seconds);
	point.seconds_per_call = best->called / best->calls;
	/* Samples cannot show that less than one of them is left. */
	point.unbounded = profile->seconds - best->on_cpu < 0.5 * period;
	point.ceiling =
		profile->seconds / (point.unbounded ? period : profile->seconds - best->on_cpu);
	point.ceiling_with_calls = NAN;
	if (!isnan(best->calls))
		point.ceiling_with_calls = fmin(
			point.ceiling, profile->seconds / (profile->seconds - gain(&search, best)));
	return point;
}
