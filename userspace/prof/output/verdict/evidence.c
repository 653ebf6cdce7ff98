// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The figures that a verdict rests on. */

#include <math.h>

#include "base/text.h"
#include "output/verdict/words.h"

/* Less of the CPU time than this is not worth a line, and a shorter run does not show it. */
#define NOTABLE_KERNEL_SHARE   0.1
#define NOTABLE_KERNEL_SECONDS 0.05

static void add_pmus(struct args *list, const struct perfstat_run *run)
{
	for (unsigned int i = 0; i < run->pmus; i++) {
		const struct perfstat_count *count = run->pmu[i].count;
		double ipc = count[EVENT_INSTRUCTIONS].value / count[EVENT_CYCLES].value;
		const char *name = *run->pmu[i].name ? run->pmu[i].name : "the unnamed PMU";

		if (isfinite(ipc))
			args_addf(
				list, "%s: IPC %.2f, counting for %.3g%% of the time%s", name, ipc,
				100 * count[EVENT_CYCLES].running,
				i ? "" :
				    "; of those with both counts it had the most cycles, so the verdict is its");
		else
			args_addf(list, "%s: cycles or instructions were not counted", name);
	}
}

static void add_counts(struct args *list, const struct measurement *m, const struct verdict *v)
{
	const struct perfstat_run *run = m->perf;

	if (run && run->problem.cause == PERFSTAT_NO_PMU && m->subject != SUBJECT_SAVED)
		args_add(
			list,
			"perf cannot count cycles here: there is no PMU, as in many virtual machines");
	if (run && run->pmus > 1 && !run->problem.cause)
		add_pmus(list, run);
	if (run && run->intervals > 1 && m->subject == SUBJECT_SAVED)
		args_addf(list, "the counts are those of %lu intervals together", run->intervals);
	if (m->runs > 1 || (run && run->repeats > 1))
		args_addf(list, "the counts are the mean of %lu repeats",
			  m->runs > 1 ? m->runs : run->repeats);
	if (isfinite(v->ipc))
		args_addf(list, "%.0f instructions in %.0f cycles, %s (%s)",
			  m->count[EVENT_INSTRUCTIONS], m->count[EVENT_CYCLES],
			  m->user_only || m->ipc_source == IPC_ESTIMATED ? "user code only" :
			  m->subject == SUBJECT_SAVED			 ? "as perf counted them" :
									   "user and kernel",
			  ipc_source_name(m->ipc_source));
}

static void add_times(struct args *list, const struct measurement *m, const struct facts *f)
{
	if (m->sweep > 0)
		args_addf(
			list,
			"working-set sweep: the same work takes %.2f times as long through %s as from the cache (%s)",
			m->sweep, format_size((uint64_t)m->working_set).text, time_label(m));
	if (m->messages > 0)
		args_addf(list, "%.0f messages, with set-up left out and every digest checked",
			  m->messages);
	if (m->device.bytes > 0)
		args_addf(
			list,
			"the accelerator took %s in %.3g ms, with its core busy for %.0f%% of that (%s)",
			format_size((uint64_t)m->device.bytes).text,
			1e3 * (m->device.seconds + m->device.sleep_seconds), 100 * f->core_busy,
			time_label(m));
	if (m->wall > 0 && m->cpu >= 0 && (m->subject != SUBJECT_HASH || f->device_wait > 0))
		args_addf(list, "%.3g s of CPU time in %.3g s (%s)", m->cpu, m->wall,
			  time_label(m));
	if (f->kernel >= NOTABLE_KERNEL_SHARE && m->cpu >= NOTABLE_KERNEL_SECONDS)
		args_addf(list, "%.0f%% of the CPU time is in the kernel", 100 * f->kernel);
}

static void add_rates(struct args *list, const struct measurement *m)
{
	static const char *const names[PMU_EVENTS] = {
		[EVENT_CACHE_MISSES] = "cache misses",
		[EVENT_L1_MISSES] = "L1 misses",
		[EVENT_L2_MISSES] = "L2 misses",
		[EVENT_L3_MISSES] = "L3 misses",
		[EVENT_LLC_LOADS] = "loads from the last-level cache",
		[EVENT_LLC_LOAD_MISSES] = "loads that miss the last-level cache",
		[EVENT_FILLS_L2] = "loads that L2 answers",
		[EVENT_FILLS_L3] = "loads that L3 answers",
		[EVENT_FILLS_MEMORY] = "loads that memory answers",
		[EVENT_BRANCH_MISSES] = "mispredicted branches",
	};
	double thousands = m->count[EVENT_INSTRUCTIONS] / 1000;
	double simulated = m->simulated.read_misses + m->simulated.write_misses;

	if (simulated >= 0)
		args_addf(list, "%.3g simulated misses of a %s cache for each 1000 instructions",
			  simulated / thousands,
			  format_size((uint64_t)m->calibration->cache_held).text);
	for (int id = 0; id < PMU_EVENTS; id++)
		if (names[id] && m->count[id] >= 0)
			args_addf(list, "%.3g %s for each 1000 instructions",
				  m->count[id] / thousands, names[id]);
}

static void add_memory(struct args *list, const struct measurement *m, const struct verdict *v)
{
	const struct facts *f = &v->facts;

	if (isfinite(f->bandwidth))
		args_addf(
			list,
			"%.3g GB/s from memory (%s); at this machine's bandwidth, moving its data%s takes at least %.0f%% of the time",
			f->traffic / f->seconds / 1e9, basis_name(f->traffic_basis),
			m->subject == SUBJECT_HASH ? "" :
						     " from there and from the last-level cache",
			100 * fmin(f->bandwidth, 1));
	/* A stall that was seen needs no bound. One of the whole time or more is none. */
	if (f->ceiling < 1 && isnan(f->stall) && isnan(m->simulated.ceiling) &&
	    m->subject != SUBJECT_HASH)
		args_addf(
			list,
			"one after another, at %s, the misses would take at most %.0f%% of the time",
			m->calibration ? "this machine's latencies" :
					 "the slowest plausible latencies",
			percent_at_most(f->ceiling));
}

static void add_stalls(struct args *list, const struct measurement *m)
{
	static const char *const places[PMU_EVENTS] = {
		[EVENT_FRONTEND_STALLS] = "in the front end (fetching and decoding)",
		[EVENT_BACKEND_STALLS] = "in the back end (memory, or slow arithmetic)",
		[EVENT_MEMORY_STALLS] = "on memory",
		[EVENT_STORE_STALLS] = "on stores",
		[EVENT_FAR_STALLS] = "on loads that miss L2 or L3",
		[EVENT_TOPDOWN_BACKEND] = "in the back end (memory, or slow arithmetic)",
		[EVENT_TOPDOWN_MEMORY] = "on memory",
	};

	for (enum event id = 0; id < PMU_EVENTS; id++) {
		double share = m->count[id] / (event_is_share(id) ? 1 : m->count[EVENT_CYCLES]);

		if (!places[id] || !(share <= 1))
			continue;
		if (has_gaps(m, id, id))
			args_addf(
				list,
				"at least %.0f%% of the cycles stalled %s: the count is not known to cover all intervals, CPUs and threads",
				percent_at_least(share), places[id]);
		else
			args_addf(list, "%.0f%% of the %s stalled %s", 100 * share,
				  event_is_share(id) ? "issue slots (top-down)" : "cycles",
				  places[id]);
	}
	if (m->simulated.stall >= 0)
		args_addf(
			list,
			"%.0f%% of the native run's samples are stalls on instructions that miss a cache in the simulation",
			100 * m->simulated.stall);
}

struct args verdict_evidence(const struct measurement *m, const struct verdict *v)
{
	struct args list = { 0 };

	add_counts(&list, m, v);
	add_times(&list, m, &v->facts);
	if (isfinite(v->ipc) && !v->facts.implausible)
		add_rates(&list, m);
	add_memory(&list, m, v);
	add_stalls(&list, m);
	return list;
}
