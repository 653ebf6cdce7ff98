/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The guest's way to the board's control registers. */
#ifndef BOARD_GUEST_CONTROL_H
#define BOARD_GUEST_CONTROL_H

#include <err.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../plugin/control.h"

static inline uint32_t *control_register(unsigned int offset)
{
	static uint32_t *registers;

	if (!registers) {
		int fd = open("/dev/mem", O_RDWR | O_SYNC);

		if (fd < 0)
			err(1, "/dev/mem");
		registers = mmap(NULL, CONTROL_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, fd,
				 CONTROL_BASE);
		if (registers == MAP_FAILED)
			err(1, "cannot map the board's control registers");
		close(fd);
	}
	return &registers[offset / sizeof(*registers)];
}

static inline uint32_t control_read(unsigned int offset)
{
	return __atomic_load_n(control_register(offset), __ATOMIC_RELAXED);
}

static inline void control_write(unsigned int offset, uint32_t value)
{
	__atomic_store_n(control_register(offset), value, __ATOMIC_RELAXED);
}

#endif
