/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
#ifndef BOARD_PLUGIN_H
#define BOARD_PLUGIN_H

#include <stdbool.h>
#include <stdint.h>

#include <qemu-plugin.h>

#include "../qemu/plugin-bus.h"
#include "control.h"

/* timing.c. Until timing_enable(), the other two do nothing. */
void timing_enable(qemu_plugin_id_t id);
void timing_start_caches(void);
void timing_stall(uint64_t ns);

/* device.c. devices_open() says why if it fails. */
bool devices_open(const char *model_path, unsigned int count, unsigned int bus_ns);
void device_set_fault(unsigned int index, unsigned int kind, uint32_t after_n_writes);

#endif
