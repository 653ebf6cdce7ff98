// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause

#include <math.h>

#include "verdict_facts.h"

#define MAX_IPC		  12 /* more than any core retires */
#define USUAL_WIDTH	  4 /* integer units in a core that has sibling threads */
#define MISPREDICT_CYCLES 15 /* a pipeline's depth: 8 on a small core, 20 on a large one */
#define TICKS		  0.02 /* seconds: the error of a user or system time */

static void derive_ipc(const struct measurement *m, struct facts *f)
{
	double most = MAX_IPC;

	/*
	 * Our arithmetic loop fills the integer units; a mix of work can add a half to that. But
	 * a busy sibling thread halves what the loop gets, so a low figure proves no narrow core.
	 */
	if (m->ipc_source == IPC_ESTIMATED)
		most = fmin(most, 1.6 * fmax(m->machine->compute_ipc, USUAL_WIDTH));
	f->ipc = m->instructions / m->cycles;
	f->implausible = m->cycles == 0 || m->instructions == 0 || f->ipc > most;
	if (m->ipc_source == IPC_ESTIMATED && *m->simulated.invalid)
		f->implausible = true;
}

static void derive_times(const struct measurement *m, struct facts *f)
{
	double cpu = isnan(m->cpu) ? m->user + m->system : m->cpu;
	double blocked = m->wall - cpu;

	/* Time queued for a CPU is neither: it is the machine's load, and not the workload's. */
	if (m->blocked < blocked)
		blocked = m->blocked;
	f->waiting = blocked < 0 ? 0 : blocked / (blocked + cpu);
	f->kernel = m->system / (m->user + m->system);
	f->seconds = cpu;
	if ((m->user_only || m->ipc_source == IPC_ESTIMATED) && f->kernel > 0)
		f->seconds *= 1 - f->kernel;
}

/* The driver's counters are the whole system's. What cannot be this workload's is left out. */
static void derive_device(const struct measurement *m, struct facts *f)
{
	double seconds = m->device.seconds;

	if (m->device.bytes > m->bytes) {
		f->device_shared = true;
		seconds *= m->bytes / m->device.bytes;
	} else if (seconds > 1.1 * f->kernel * m->cpu + TICKS) {
		f->device_shared = true;
		seconds = NAN;
	}
	f->device = seconds > m->cpu ? 1 : seconds / m->cpu;
}

/*
 * Some CPUs leave most prefetched lines out of cache-misses, so scale it by what it made of the
 * calibration's stream. Every line from memory does miss the first level.
 */
static double counted_lines(const struct measurement *m)
{
	double seen = m->machine->stream_misses;

	if (!seen || seen >= 1 || isnan(m->cache_misses))
		return m->cache_misses;
	return fmax(m->cache_misses, fmin(m->cache_misses / fmax(seen, 0.02), m->l1_misses));
}

static void derive_memory(const struct measurement *m, struct facts *f)
{
	const struct calibration *c = m->machine;
	double reads = m->simulated.read_misses, writes = m->simulated.write_misses;
	double misses = reads + writes, near_misses = m->simulated.l2_misses - misses;
	double simulated_seconds = f->kernel > 0 ? m->cpu * (1 - f->kernel) : m->cpu;
	double seconds = simulated_seconds;

	f->traffic_source = "simulated";
	if (isnan(reads)) {
		f->traffic_source = "pmu";
		seconds = f->seconds;
		reads = counted_lines(m);
		writes = 0;
		misses = isnan(m->demand_misses) ? m->cache_misses : m->demand_misses;
		near_misses = m->l1_misses;
	}
	f->traffic = (reads + writes) * c->line;
	f->bandwidth = (reads / c->bandwidth + writes / c->write_bandwidth) * c->line / seconds;
	/* The last level has a bandwidth too, and on some servers it is hardly more than memory's. */
	if (m->simulated.l2_misses > 0)
		f->bandwidth += near_misses * c->line / c->cache_bandwidth / seconds;
	/* Many threads run into the limit of the whole machine before that of their own CPUs. */
	f->bandwidth = fmax(f->bandwidth, f->traffic / c->total_bandwidth / m->wall);
	f->latency = misses * c->latency_ns * 1e-9 / seconds;
	f->overlapped = m->demand_misses * c->gather_ns * 1e-9 / seconds;
	f->cache_latency = near_misses * c->cache_latency_ns * 1e-9 / seconds;
	f->core =
		f->ipc / c->compute_ipc + fmax(m->branch_misses * MISPREDICT_CYCLES / m->cycles, 0);

	if (m->subject == SUBJECT_HASH) {
		f->traffic = m->bytes;
		f->traffic_source = "message bytes";
		f->bandwidth = m->bytes / c->bandwidth / m->cpu;
	}
}

void derive_facts(const struct measurement *m, struct facts *f)
{
	*f = (struct facts){
		.traffic = NAN,
		.bandwidth = NAN,
		.overlapped = NAN,
		.latency = NAN,
		.cache_latency = NAN,
		.core = NAN,
		.stall = m->simulated.stall,
		.stall_source = "sampled",
	};
	derive_ipc(m, f);
	derive_times(m, f);
	derive_device(m, f);
	if (m->machine)
		derive_memory(m, f);
	if (m->memory_stalls <= m->cycles) {
		f->stall = m->memory_stalls / m->cycles;
		f->stall_source = "stall counter";
	}
}
