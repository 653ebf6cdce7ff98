// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fields.h"

double number_at(const json_t *object, const char *key)
{
	const json_t *value = json_object_get(object, key);

	return json_is_number(value) ? json_number_value(value) : NAN;
}

const char *text_at(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key)) ?: "";
}

void set_number(json_t *object, const char *key, double value)
{
	json_object_set_new(object, key, json_real_or_null(value));
}

void set_count(json_t *object, const char *key, double value)
{
	json_object_set_new(object, key, json_count_or_null(value));
}

json_t *json_numbers(const double *values, size_t count)
{
	json_t *numbers = json_array();

	for (size_t i = 0; i < count; i++)
		json_array_append_new(numbers, json_real_or_null(values[i]));
	return numbers;
}

static struct short_text format_digits(double value, const char *suffix)
{
	int decimals =
		3 - (fabs(value) >= 0.9995) - (fabs(value) >= 9.995) - (fabs(value) >= 99.95);
	struct short_text out = { "-" };

	if (isfinite(value))
		snprintf(out.text, sizeof(out.text), fabs(value) < 1e12 ? "%.*f%s" : "%.*g%s",
			 decimals, value, suffix);
	return out;
}

struct short_text format_figure(double value)
{
	if (value >= 999.5e6)
		return format_digits(value / 1e9, "G");
	if (value >= 999.5e3)
		return format_digits(value / 1e6, "M");
	return value >= 1e4 ? format_digits(value / 1e3, "k") : format_digits(value, "");
}

struct short_text format_duration(double seconds)
{
	static const char *const units[] = { " s", " ms", " us", " ns" };
	size_t unit = 0;

	for (; fabs(seconds) < 0.9995 && unit + 1 < ARRAY_SIZE(units); unit++)
		seconds *= 1000;
	return format_digits(seconds, units[unit]);
}

struct line_text printable(const char *text)
{
	struct line_text out = { "" };
	size_t len = strlen(text);
	bool cut = len >= sizeof(out.text);

	/* Cut between characters. */
	if (cut)
		for (len = sizeof(out.text) - sizeof("..."); len && (text[len] & 0xc0) == 0x80;)
			len--;
	for (size_t i = 0; i < len; i++)
		out.text[i] = iscntrl((unsigned char)text[i]) ? '?' : text[i];
	if (cut)
		memcpy(out.text + len, "...", sizeof("..."));
	return out;
}

void print_remarks(const json_t *result, FILE *out)
{
	const json_t *line;
	size_t i;

	json_array_foreach(json_object_get(result, "notes"), i, line)
		fprintf(out, "Note: %s\n", json_string_value(line));
	json_array_foreach(json_object_get(result, "warnings"), i, line)
		fprintf(out, "Warning: %s\n", json_string_value(line));
}

bool is_standard_output(const char *path)
{
	return path && !strcmp(path, "-");
}

void check_writable(const char *path)
{
	struct output trial;
	struct stat old;

	/* Opening a pipe early would end its reader's input. */
	if (!path || is_standard_output(path) ||
	    (!stat(path, &old) && !S_ISREG(old.st_mode) && !S_ISDIR(old.st_mode)))
		return;
	output_open(&trial, path);
	fclose(trial.file);
	unlink(trial.temporary);
	free(trial.temporary);
	free(trial.target);
}

void check_not_input(const char *path, const char *input)
{
	struct stat in, out;

	if (path && !stat(path, &out) && !stat(input, &in) && S_ISREG(in.st_mode) &&
	    in.st_dev == out.st_dev && in.st_ino == out.st_ino)
		usage_error("-o %s would replace one of the inputs: choose another name", path);
}

void deliver(const json_t *result, bool json, const char *output,
	     void (*print)(const json_t *result, FILE *out))
{
	if (!is_standard_output(output)) {
		if (json)
			result_write(result, NULL);
		else
			print(result, stdout);
	}
	if (output)
		result_write(result, output);
}
