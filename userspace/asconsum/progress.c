// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The progress line. */

#include <pthread.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "options.h"
#include "output.h"
#include "progress.h"

#define FIRST_SHOWN_MS 500

static bool enabled, total_known = true;
static pthread_t main_thread;
static int64_t start_ms, due_ms;
static uint64_t expected;
static int shown; /* the columns now in use */

/* Not an atomic: 32-bit targets would need libatomic. */
static uint64_t hashed;
static pthread_mutex_t hashed_lock = PTHREAD_MUTEX_INITIALIZER;

static int64_t now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

void progress_init(void)
{
	enabled = !options.no_progress && options.verbosity != VERBOSITY_STATUS &&
		  isatty(STDERR_FILENO);
	main_thread = pthread_self();
	start_ms = now_ms();
	due_ms = start_ms + FIRST_SHOWN_MS;
}

void progress_expect(uint64_t bytes)
{
	expected += bytes;
}

void progress_total_known(bool known)
{
	total_known = known;
}

static uint64_t count_hashed(size_t more)
{
	uint64_t total;

	pthread_mutex_lock(&hashed_lock);
	hashed += more;
	total = hashed;
	pthread_mutex_unlock(&hashed_lock);
	return total;
}

void progress_add(size_t bytes)
{
	if (!enabled)
		return;
	count_hashed(bytes);
	if (pthread_equal(pthread_self(), main_thread))
		progress_show();
}

static bool in_background(void)
{
	pid_t foreground = tcgetpgrp(STDERR_FILENO);

	return foreground > 0 && foreground != getpgrp();
}

/* Spaces and carriage returns work on every terminal, a serial console included. */
static void draw(const char *text, int columns)
{
	fprintf(stderr, "\r%-*.*s\r", shown, columns, text);
	fflush(stderr);
	shown = columns;
}

void progress_show(void)
{
	int64_t now = enabled ? now_ms() : 0;
	char line[128], share[64] = "";
	struct winsize window;
	double done;
	int len;

	if (!enabled || now < due_ms)
		return;
	due_ms = now + PROGRESS_INTERVAL_MS;
	done = (double)count_hashed(0);
	if (!done || in_background())
		return;

	if (total_known && done <= (double)expected)
		snprintf(share, sizeof(share), " of %.1f MB (%d%%)", (double)expected / 1e6,
			 (int)(100 * done / (double)expected));
	len = snprintf(line, sizeof(line), "asconsum: %.1f MB%s, %.1f MB/s", done / 1e6, share,
		       done / 1e3 / (double)(now - start_ms));
	/* A line that wraps cannot be erased. */
	if (!ioctl(STDERR_FILENO, TIOCGWINSZ, &window) && window.ws_col && len >= window.ws_col)
		len = window.ws_col - 1;
	output_flush();
	draw(line, len);
}

void progress_erase(void)
{
	if (shown)
		draw("", 0);
}
