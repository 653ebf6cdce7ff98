// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Compiled into QEMU, as hw/misc/plugin-bus.c. */
#include "qemu/osdep.h"

#include "exec/address-spaces.h"
#include "exec/memory.h"
#include "hw/core/cpu.h"
#include "qemu/seqlock.h"
#include "qemu/timer.h"
#include "sysemu/cpu-timers.h"

#include "../../softmmu/timers-state.h"
#include "plugin-bus.h"

struct window {
	MemoryRegion region;
	plugin_bus_read_t read;
	plugin_bus_write_t write;
	void *opaque;
};

static uint64_t window_read(void *opaque, hwaddr offset, unsigned int size)
{
	struct window *window = opaque;

	return window->read(window->opaque, offset);
}

static void window_write(void *opaque, hwaddr offset, uint64_t value, unsigned int size)
{
	struct window *window = opaque;

	window->write(window->opaque, offset, value);
}

/* A 64-bit access becomes two, as on a 32-bit bus. A narrower one aborts. */
static const MemoryRegionOps window_ops = {
	.read = window_read,
	.write = window_write,
	.endianness = DEVICE_LITTLE_ENDIAN,
	.valid = { .min_access_size = 4, .max_access_size = 8 },
	.impl = { .min_access_size = 4, .max_access_size = 4 },
};

void plugin_bus_map(uint64_t base, uint64_t size, plugin_bus_read_t read, plugin_bus_write_t write,
		    void *opaque)
{
	struct window *window = g_new0(struct window, 1);

	window->read = read;
	window->write = write;
	window->opaque = opaque;
	memory_region_init_io(&window->region, NULL, &window_ops, window, "plugin-bus", size);
	memory_region_add_subregion_overlap(get_system_memory(), base, &window->region, 1);
}

int64_t plugin_bus_now_ns(void)
{
	return qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
}

void plugin_bus_stall(int64_t ns)
{
	seqlock_write_lock(&timers_state.vm_clock_seqlock, &timers_state.vm_clock_lock);
	qatomic_set_i64(&timers_state.qemu_icount_bias, timers_state.qemu_icount_bias + ns);
	seqlock_write_unlock(&timers_state.vm_clock_seqlock, &timers_state.vm_clock_lock);
}

void plugin_bus_yield(void)
{
	cpu_exit(current_cpu);
}
