/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * What the board adds to QEMU's plugin interface. Everything else lives in the plugin, so that
 * QEMU need not be rebuilt when the board changes.
 */
#ifndef PLUGIN_BUS_H
#define PLUGIN_BUS_H

#include <stdint.h>

typedef uint32_t (*plugin_bus_read_t)(void *opaque, uint32_t offset);
typedef void (*plugin_bus_write_t)(void *opaque, uint32_t offset, uint32_t value);

/* Map 32-bit little-endian registers. QEMU calls the handlers one at a time. */
void plugin_bus_map(uint64_t base, uint64_t size, plugin_bus_read_t read, plugin_bus_write_t write,
		    void *opaque);

/* The guest's time. Only for use in a register's handler. */
int64_t plugin_bus_now_ns(void);

/* Let time pass without an instruction being executed. Only with -icount and one CPU. */
void plugin_bus_stall(int64_t ns);

/* Have the CPU look at its timers at the end of the current block. */
void plugin_bus_yield(void);

#endif
