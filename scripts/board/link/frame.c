// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "frame.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

static enum progress advance(struct transfer *transfer, ssize_t moved)
{
	if (moved < 0 && (errno == EAGAIN || errno == EINTR))
		return TRANSFER_PARTIAL;
	if (moved <= 0)
		return TRANSFER_FAILED;

	transfer->done += moved;
	if (transfer->done < FRAME_HEADER_SIZE)
		return TRANSFER_PARTIAL;
	if (transfer->frame.size > FRAME_MAX_DATA)
		return TRANSFER_FAILED;
	if (transfer->done < FRAME_HEADER_SIZE + transfer->frame.size)
		return TRANSFER_PARTIAL;

	transfer->done = 0;
	return TRANSFER_WHOLE;
}

enum progress frame_receive(int fd, struct transfer *transfer)
{
	size_t end = FRAME_HEADER_SIZE, done = transfer->done;

	if (done >= FRAME_HEADER_SIZE)
		end += transfer->frame.size;
	return advance(transfer, read(fd, (char *)&transfer->frame + done, end - done));
}

enum progress frame_send(int fd, struct transfer *transfer)
{
	size_t end = FRAME_HEADER_SIZE + transfer->frame.size, done = transfer->done;

	return advance(transfer, write(fd, (char *)&transfer->frame + done, end - done));
}

bool write_all(int fd, const void *data, size_t size)
{
	while (size) {
		ssize_t written = write(fd, data, size);

		if (written >= 0) {
			data = (const char *)data + written;
			size -= written;
		} else if (errno == EAGAIN) {
			poll(&(struct pollfd){ .fd = fd, .events = POLLOUT }, 1, -1);
		} else if (errno != EINTR) {
			return false;
		}
	}
	return true;
}
