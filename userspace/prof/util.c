// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "util.h"

const char *current_command;

static bool progress_shown;

void progress_done(void)
{
	if (progress_shown)
		fputs("\r\033[K", stderr);
	progress_shown = false;
}

void progress(const char *format, ...)
{
	char line[80];
	va_list args;

	if (!isatty(STDERR_FILENO))
		return;
	va_start(args, format);
	vsnprintf(line, sizeof(line), format, args);
	va_end(args);
	fprintf(stderr, "\r\033[K%s", line);
	progress_shown = true;
}

static void print_program(void)
{
	fputs("ascon-prof", stderr);
	if (current_command)
		fprintf(stderr, " %s", current_command);
}

__attribute__((format(printf, 1, 0))) static void vnotice(const char *format, va_list args)
{
	progress_done();
	print_program();
	fputs(": ", stderr);
	vfprintf(stderr, format, args);
	fputc('\n', stderr);
}

void notice(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vnotice(format, args);
	va_end(args);
}

void die(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vnotice(format, args);
	va_end(args);
	exit(EXIT_FAILURE);
}

void usage_error(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vnotice(format, args);
	va_end(args);
	fputs("Try '", stderr);
	print_program();
	fputs(" --help'.\n", stderr);
	exit(EXIT_USAGE);
}

static void *checked(void *memory)
{
	if (!memory)
		die("out of memory");
	return memory;
}

void *xcalloc(size_t count, size_t size)
{
	return checked(calloc(count ?: 1, size));
}

void *xreallocarray(void *old, size_t count, size_t size)
{
	return checked(reallocarray(old, count ?: 1, size));
}

char *xstrdup(const char *text)
{
	return checked(strdup(text));
}

char *xasprintf(const char *format, ...)
{
	va_list args;
	char *text;
	int len;

	va_start(args, format);
	len = vasprintf(&text, format, args);
	va_end(args);
	return checked(len < 0 ? NULL : text);
}

int next_option(int argc, char **argv, const char *shorts, const struct option *longs)
{
	int option = getopt_long(argc, argv, shorts, longs, NULL);

	if (option == ':')
		usage_error("%s needs a value", argv[optind - 1]);
	if (option == '?' && optopt && strncmp(argv[optind - 1], "--", 2) != 0)
		usage_error("there is no option '-%c'", optopt);
	if (option == '?')
		usage_error("there is no option '%s'", argv[optind - 1]);
	return option;
}

uint64_t parse_size(const char *option, const char *text, uint64_t max)
{
	static const char units[] = "kmg";
	unsigned int shift = 0;
	const char *unit;
	uint64_t value;
	char *end;

	errno = 0;
	value = strtoull(text, &end, 10);
	unit = *end ? strchr(units, tolower((unsigned char)*end)) : NULL;
	if (unit) {
		shift = 10 * (unit - units + 1);
		end += end[1] == 'i' ? 2 : 1;
	}
	if (!isdigit((unsigned char)*text) || (*end && strcasecmp(end, "B") != 0))
		usage_error("%s takes a size such as 4096, 64K or 16M, not '%s'", option, text);
	if (errno || value > max >> shift)
		usage_error("%s takes at most %s, not '%s'", option, format_size(max).text, text);
	return value << shift;
}

long parse_integer(const char *option, const char *text, long min, long max)
{
	char *end;
	long value;

	errno = 0;
	value = strtol(text, &end, 10);
	if (errno || end == text || *end || value < min || value > max)
		usage_error("%s takes a whole number from %ld to %ld, not '%s'", option, min, max,
			    text);
	return value;
}

double parse_number(const char *option, const char *text, double min, double max)
{
	char *end;
	double value = strtod(text, &end);

	/* Written so that NaN fails too. */
	if (end == text || *end || !(value >= min && value <= max))
		usage_error("%s takes a number from %g to %g, not '%s'", option, min, max, text);
	return value;
}

enum ascon_algorithm parse_algorithm(const char *text)
{
	enum ascon_algorithm algorithm;

	if (ascon_algorithm_from_name(text, &algorithm))
		usage_error("there is no algorithm '%s': choose ascon-hash256 (NIST SP 800-232), "
			    "ascon-hash (v1.2), ascon-xof128 or ascon-cxof128",
			    text);
	return algorithm;
}

enum ascon_backend parse_backend(const char *text)
{
	enum ascon_backend backend;

	if (ascon_backend_from_name(text, &backend))
		usage_error("there is no back end '%s': choose auto, library, kernel, cpu or fpga",
			    text);
	return backend;
}

struct short_text format_size(uint64_t bytes)
{
	static const char *const units[] = { "B", "KiB", "MiB", "GiB", "TiB" };
	double value = (double)bytes;
	struct short_text out;
	size_t unit = 0;

	for (; value >= 1024 && unit + 1 < ARRAY_SIZE(units); unit++)
		value /= 1024;
	snprintf(out.text, sizeof(out.text), "%.*g %s", value < 1000 ? 3 : 4, value, units[unit]);
	return out;
}

double clock_seconds(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
