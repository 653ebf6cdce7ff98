/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Host and guest talk over one virtio serial port, in frames. One ordered stream means that the
 * exit status cannot overtake the output. Both ends are little-endian.
 */
#ifndef BOARD_FRAME_H
#define BOARD_FRAME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FRAME_MAX_DATA 16384

enum frame_type {
	FRAME_STDIN, /* the only one from the host; empty at the end of input */
	FRAME_STDOUT,
	FRAME_STDERR,
	FRAME_ARCHIVE, /* a piece of a tar archive of out/ */
	FRAME_HEARTBEAT,
	FRAME_STATUS, /* the last one: a byte */
};

struct frame {
	uint16_t type;
	uint16_t size;
	uint8_t data[FRAME_MAX_DATA];
};

#define FRAME_HEADER_SIZE offsetof(struct frame, data)

/* A frame on its way through a descriptor that may take or give only a part at a time. */
struct transfer {
	struct frame frame;
	size_t done;
};

enum progress {
	TRANSFER_FAILED,
	TRANSFER_PARTIAL,
	TRANSFER_WHOLE
};

enum progress frame_receive(int fd, struct transfer *transfer);
enum progress frame_send(int fd, struct transfer *transfer);

/* Write everything, waiting if need be. */
bool write_all(int fd, const void *data, size_t size);

#endif
