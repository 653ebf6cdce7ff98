// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * --cross-check: hold each kernel driver to the library, and find where one goes wrong.
 *
 * A driver gets the file in segments as long as any that it meets in normal use, and
 * after each a clone gives the digest so far. If that is wrong, shorter prefixes are
 * replayed from the last good clone. So the file is read once, and the device sees the
 * same state and data again. libkcapi cannot clone a hash, hence the bare sockets.
 */

#include <endian.h>
#include <errno.h>
#include <inttypes.h>
#include <linux/if_alg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <unistd.h>

#include "crosscheck.h"
#include "job.h"
#include "options.h"
#include "output.h"
#include "progress.h"

#define BLOCK	8
#define SEGMENT 4096
#define WORDS	(ASCON_HASH_BYTES / 4)

struct driver {
	enum ascon_backend backend;
	char name[64];
	int algorithm_fd;
	int good_fd; /* has hashed the file up to this segment; -1 once it went wrong */
};

struct segment {
	const struct job *job; /* whose state is that at the segment's start */
	const uint8_t *data;
	uint64_t offset;
	size_t len;
};

/* The digests of the file up to @len bytes into a segment. */
struct prefix {
	size_t len;
	uint32_t expected[WORDS], got[WORDS];
};

static struct driver drivers[3];
static size_t driver_count;

static _Noreturn void driver_failed(const struct driver *driver)
{
	complain(driver->name, "AF_ALG failed: %s", strerror(errno));
	output_exit(EXIT_FAILURE);
}

/* On the algorithm's socket this starts a hash, and on a hash's socket it clones that. */
static int accept_hash(const struct driver *driver, int from)
{
	int fd = accept(from, NULL, NULL);

	if (fd < 0)
		driver_failed(driver);
	return fd;
}

static void add_driver(enum ascon_backend backend)
{
	struct sockaddr_alg address = { .salg_family = AF_ALG, .salg_type = "hash" };
	struct driver *driver = &drivers[driver_count];
	static struct ascon_error last;
	struct ascon_hasher *hasher;
	struct ascon_error error;

	hasher = ascon_hasher_open(options.algorithm, backend, &error);
	if (!hasher) {
		if (backend == options.backend)
			die(error.message);
		if (!last.message[0] || error.cause != last.cause)
			complain(NULL, "skipping %s: %s", ascon_backend_name(backend),
				 error.message);
		last = error;
		return;
	}
	driver->backend = backend;
	snprintf(driver->name, sizeof(driver->name), "%s", ascon_hasher_driver(hasher));
	ascon_hasher_close(hasher);

	memcpy(address.salg_name, driver->name, sizeof(address.salg_name));
	driver->algorithm_fd = socket(AF_ALG, SOCK_SEQPACKET, 0);
	if (driver->algorithm_fd < 0 ||
	    bind(driver->algorithm_fd, (struct sockaddr *)&address, sizeof(address)))
		driver_failed(driver);
	driver_count++;
}

/* Fill in @prefix. Returns a hash that has absorbed it, or -1 if the digests differ. */
static int try_prefix(const struct driver *driver, const struct segment *segment,
		      struct prefix *prefix)
{
	struct ascon_state state = segment->job->state;
	int fd = accept_hash(driver, driver->good_fd), final_fd;

	ascon_update(&state, segment->data, prefix->len);
	ascon_final(&state, prefix->expected, ASCON_HASH_BYTES);

	if (prefix->len && send(fd, segment->data, prefix->len, MSG_MORE) != (ssize_t)prefix->len)
		driver_failed(driver);
	final_fd = accept_hash(driver, fd);
	if (read(final_fd, prefix->got, ASCON_HASH_BYTES) != ASCON_HASH_BYTES)
		driver_failed(driver);
	close(final_fd);

	if (!memcmp(prefix->expected, prefix->got, ASCON_HASH_BYTES))
		return fd;
	close(fd);
	return -1;
}

/* Replay this many of the segment's blocks. If that goes wrong, it replaces @wrong. */
static bool goes_wrong(const struct driver *driver, const struct segment *segment, size_t blocks,
		       struct prefix *wrong)
{
	struct prefix prefix = { .len = MIN(blocks * BLOCK, segment->len) };
	int fd = try_prefix(driver, segment, &prefix);

	if (fd >= 0)
		close(fd);
	else
		*wrong = prefix;
	return fd < 0;
}

static void print_words(const struct segment *segment, const struct prefix *wrong)
{
	fprintf(stderr, "  digest of the first %" PRIu64 " bytes:\n", segment->offset + wrong->len);
	fputs("    word  expected  got       xor\n", stderr);
	for (int i = 0; i < WORDS; i++) {
		uint32_t expected = be32toh(wrong->expected[i]), got = be32toh(wrong->got[i]);

		if (expected != got)
			fprintf(stderr, "    %4d  %08x  %08x  %08x\n", i, expected, got,
				expected ^ got);
	}
}

static void print_block(const struct segment *segment, size_t block, size_t end)
{
	uint64_t offset = segment->offset + block * BLOCK;

	fprintf(stderr,
		"  first differing block: %" PRIu64 " (at byte %" PRIu64 "):", offset / BLOCK,
		offset);
	for (size_t i = block * BLOCK; i < end; i++)
		fprintf(stderr, " %02x", segment->data[i]);
	fputs(end ? "\n" : " the padding alone is enough\n", stderr);
}

static void print_range(const struct segment *segment, size_t blocks, const char *why)
{
	uint64_t first = segment->offset / BLOCK;

	fprintf(stderr, "  first differing block: one of %" PRIu64 " to %" PRIu64 ", as %s\n",
		first, first + MAX(blocks, 1) - 1, why);
}

/* Would one block fewer have kept this driver off the device? */
static bool at_threshold(const struct driver *driver, size_t blocks)
{
	struct ascon_counters counters;

	return blocks > 1 && strstr(driver->name, "-hybrid") && !ascon_counters_read(&counters) &&
	       (int64_t)(blocks - 1) * BLOCK < counters.offload_threshold;
}

static void locate(const struct driver *driver, const struct segment *segment, struct prefix *wrong)
{
	size_t low = 0, high = howmany(segment->len, BLOCK);
	struct prefix seen = *wrong;

	complain(segment->job->name, "MISMATCH: %s (%s) differs from the library",
		 ascon_backend_name(driver->backend), driver->name);

	/* Bisection misleads if the fault comes and goes, so it must give the same digest twice. */
	if (!goes_wrong(driver, segment, high, wrong) ||
	    memcmp(seen.got, wrong->got, ASCON_HASH_BYTES) != 0) {
		print_range(segment, high, "the fault did not repeat: suspect timing or power");
		print_words(segment, &seen);
		return;
	}

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (goes_wrong(driver, segment, middle, wrong))
			high = middle;
		else
			low = middle + 1;
	}
	if (at_threshold(driver, high))
		print_range(segment, high, "this driver keeps shorter updates on the CPU");
	else
		print_block(segment, high ? high - 1 : 0, wrong->len);
	print_words(segment, wrong);
}

static bool check_segment(struct driver *driver, const struct segment *segment)
{
	struct prefix whole = { .len = segment->len };
	int fd;

	if (driver->good_fd < 0)
		return false;
	fd = try_prefix(driver, segment, &whole);
	if (fd < 0)
		locate(driver, segment, &whole);
	close(driver->good_fd);
	driver->good_fd = fd;
	return fd >= 0;
}

/* Agreement says nothing of a device that the CPU stood in for. */
static bool device_did_its_part(const char *name, const struct ascon_counters *before)
{
	struct ascon_counters after;

	if (!driver_count || drivers[driver_count - 1].backend != ASCON_BACKEND_FPGA)
		return true;
	if (ascon_counters_read(&after)) {
		complain(name, "NOT CHECKED: the module's counters cannot be read: mount /sys");
		return false;
	}
	if (after.fallback_bytes == before->fallback_bytes) {
		if (after.bytes_offloaded == before->bytes_offloaded)
			complain(name, "WARNING: under %d bytes, so the accelerator had no part",
				 BLOCK);
		return true;
	}
	complain(name,
		 "NOT CHECKED: the CPU hashed %" PRIu64 " bytes in place of the accelerator, "
		 "which was busy, faulty or gone: stop its other users, and run "
		 "'ascon-prof doctor'",
		 after.fallback_bytes - before->fallback_bytes);
	return false;
}

static bool check_file(struct job *job)
{
	/* AF_ALG splits an update at page boundaries. */
	static uint8_t data[SEGMENT] __attribute__((aligned(SEGMENT)));
	struct segment segment = { .job = job, .data = data };
	struct ascon_counters before;
	bool ok = true;

	ascon_counters_read(&before);
	job_init_state(job);
	for (size_t i = 0; i < driver_count; i++)
		drivers[i].good_fd = accept_hash(&drivers[i], drivers[i].algorithm_fd);

	for (; !job->ended; segment.offset += segment.len) {
		segment.len = job_read(job, data, sizeof(data));
		if (job->error || (!segment.len && segment.offset))
			break;
		for (size_t i = 0; i < driver_count; i++)
			ok &= check_segment(&drivers[i], &segment);
		ascon_update(&job->state, data, segment.len);
		progress_add(segment.len);
	}

	for (size_t i = 0; i < driver_count; i++)
		if (drivers[i].good_fd >= 0)
			close(drivers[i].good_fd);
	if (job->error) {
		job_complain(job);
		return false;
	}
	if (!device_did_its_part(job->name, &before) || !ok)
		return false;
	ascon_final(&job->state, job->digest, job->digest_len);
	print_checksum(job->name, job->digest);
	output_flush();
	return true;
}

bool cross_check(char *const names[], int count)
{
	bool ok = true;

	add_driver(ASCON_BACKEND_KERNEL);
	add_driver(ASCON_BACKEND_CPU);
	add_driver(ASCON_BACKEND_FPGA);

	for (int i = 0; i < count; i++) {
		struct job *job = job_new(names[i], options.algorithm, options.digest_len);

		ok &= check_file(job);
		free(job);
	}

	if (!driver_count)
		complain(NULL, "WARNING: only the library is available, so nothing was compared");
	for (size_t i = 0; i < driver_count; i++) {
		if (ok)
			complain(NULL, "%s (%s) agrees with the library",
				 ascon_backend_name(drivers[i].backend), drivers[i].name);
		close(drivers[i].algorithm_fd);
	}
	return ok;
}
