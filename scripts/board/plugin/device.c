// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Puts the RTL on the guest's bus: each access is an AXI transaction in the Verilated model. */
#include <dlfcn.h>
#include <stdio.h>

#include "plugin.h"

struct device {
	struct ascon_model *model;
	/* The guest's time that the model has reached. */
	int64_t time_ns;
};

static const struct ascon_model_ops *ops;
static struct device devices[MAX_DEVICES];
static unsigned int min_access_ns;

/* The core goes on working between accesses. Returns the clock at which this one starts. */
static uint64_t begin_access(struct device *device)
{
	int64_t behind = (plugin_bus_now_ns() - device->time_ns) / DEVICE_CLOCK_NS;

	if (behind > 0) {
		ops->idle(device->model, behind);
		device->time_ns += behind * DEVICE_CLOCK_NS;
	}
	return ops->clocks(device->model);
}

static void end_access(struct device *device, uint64_t start)
{
	uint64_t ns = (ops->clocks(device->model) - start) * DEVICE_CLOCK_NS;

	device->time_ns += (int64_t)ns;
	timing_stall(ns > min_access_ns ? ns : min_access_ns);
}

static uint32_t device_read(void *opaque, uint32_t offset)
{
	struct device *device = opaque;
	uint64_t start = begin_access(device);
	uint32_t value = ops->read(device->model, offset);

	end_access(device, start);
	return value;
}

static void device_write(void *opaque, uint32_t offset, uint32_t value)
{
	struct device *device = opaque;
	uint64_t start = begin_access(device);

	ops->write(device->model, offset, value);
	end_access(device, start);
}

void device_set_fault(unsigned int index, unsigned int kind, uint32_t after_n_writes)
{
	ops->fault(devices[index].model, kind, after_n_writes);
}

bool devices_open(const char *model_path, unsigned int count, unsigned int bus_ns)
{
	void *library = dlopen(model_path, RTLD_NOW);

	ops = library ? dlsym(library, ASCON_MODEL_SYMBOL) : NULL;
	if (!ops || ops->abi != ASCON_MODEL_ABI) {
		fprintf(stderr, "cannot use the model: %s\n", ops ? "wrong version" : dlerror());
		return false;
	}

	min_access_ns = bus_ns;
	for (unsigned int i = 0; i < count; i++) {
		devices[i].model = ops->open(0);
		if (!devices[i].model) {
			fprintf(stderr, "%s cannot make a device\n", model_path);
			return false;
		}
		plugin_bus_map(DEVICE_BASE + i * DEVICE_STRIDE, DEVICE_SIZE, device_read,
			       device_write, &devices[i]);
	}
	return true;
}
