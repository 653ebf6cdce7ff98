// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "machine.h"
#include "result.h"

json_t *result_new(const char *kind)
{
	time_t now = time(NULL);
	char date[32];

	strftime(date, sizeof(date), "%Y-%m-%dT%H:%M:%SZ", gmtime(&now));
	return json_pack("{s:i, s:s, s:s, s:s, s:o}", "schema", RESULT_SCHEMA, "kind", kind,
			 "version", ASCON_VERSION, "date", date, "machine", machine_describe());
}

void result_write(const json_t *result, const char *path)
{
	struct output output;

	output_open(&output, path);
	json_dumpf(result, output.file, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
	fputc('\n', output.file);
	output_commit(&output);
}

/* The length of the character at @text, or 0 if jansson would not take it as UTF-8. */
static size_t character_length(const char *text)
{
	if ((unsigned char)*text < 0x80)
		return 1;
	for (size_t len = 2; len <= strnlen(text, 4); len++) {
		json_t *trial = json_stringn(text, len);

		if (trial) {
			json_decref(trial);
			return len;
		}
	}
	return 0;
}

json_t *json_text(const char *text)
{
	static const char replacement[] = "\xef\xbf\xbd";
	json_t *string = text ? json_string(text) : json_null();
	char *clean, *end;

	if (string || !text)
		return string;
	clean = xcalloc(strlen(text) + 1, sizeof(replacement));
	for (end = clean; *text;) {
		size_t len = character_length(text);

		end = len ? mempcpy(end, text, len) : stpcpy(end, replacement);
		text += len ?: 1;
	}
	string = json_string(clean);
	free(clean);
	return string;
}

json_t *json_real_or_null(double value)
{
	return isfinite(value) ? json_real(value) : json_null();
}

json_t *json_count_or_null(double value)
{
	return fabs(value) < 0x1p63 ? json_integer(llround(value)) : json_real_or_null(value);
}

void json_append_text(json_t *array, const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	if (vasprintf(&text, format, args) < 0)
		die("out of memory");
	va_end(args);
	json_array_append_new(array, json_text(text));
	free(text);
}

static _Noreturn void output_fail(const struct output *output)
{
	int err = errno;

	if (output->temporary)
		unlink(output->temporary);
	die("cannot write %s: %s; choose a place that exists, is writable and has room",
	    output->path, strerror(err));
}

static FILE *open_temporary(struct output *output, mode_t mode)
{
	int fd;

	/* Replace what a symbolic link points to, not the link. */
	output->target = realpath(output->path, NULL) ?: xstrdup(output->path);
	output->temporary = xasprintf("%s.XXXXXX", output->target);
	fd = mkstemp(output->temporary);
	return fd < 0 || fchmod(fd, mode) ? NULL : fdopen(fd, "w");
}

void output_open(struct output *output, const char *path)
{
	mode_t mask = umask(0);
	struct stat old;

	umask(mask);
	*output = (struct output){ .file = stdout, .path = path };
	if (!path || !strcmp(path, "-"))
		return;

	if (stat(path, &old))
		output->file = open_temporary(output, 0666 & ~mask);
	else if (S_ISREG(old.st_mode))
		output->file = open_temporary(output, old.st_mode & 0777);
	else /* A pipe or a device cannot be replaced. */
		output->file = fopen(path, "we");
	if (!output->file)
		output_fail(output);
}

void output_commit(struct output *output)
{
	/* main() checks standard output. */
	if (output->file == stdout)
		return;
	if (fflush(output->file) || ferror(output->file) ||
	    (output->temporary && fsync(fileno(output->file))) || fclose(output->file) ||
	    (output->temporary && rename(output->temporary, output->target)))
		output_fail(output);
	free(output->temporary);
	free(output->target);
}
