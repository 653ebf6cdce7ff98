/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Getting, setting and showing the fields of a result, which may be absent or of any type. */
#ifndef PROF_FIELDS_H
#define PROF_FIELDS_H

#include "result.h"

double number_at(const json_t *object, const char *key); /* NAN unless it is a number */
const char *text_at(const json_t *object, const char *key); /* "" unless it is a string */

/* NAN becomes null. */
void set_number(json_t *object, const char *key, double value);
void set_count(json_t *object, const char *key, double value);

json_t *json_numbers(const double *values, size_t count);

/* Three significant digits or more; NAN is "-". */
struct short_text format_figure(double value); /* "0.412", "15.8", "2150", "3.21M" */
struct short_text format_duration(double seconds); /* "41.2 ns", "1.50 ms" */

/* Text from a file, made fit for one line of a terminal: cut short, and with no controls. */
struct line_text {
	char text[100];
};

struct line_text printable(const char *text);

/* The result's "notes" and "warnings", one to a line. */
void print_remarks(const json_t *result, FILE *out);

/* For an -o option, which may be NULL. Learning that it cannot be written must not cost a run. */
bool is_standard_output(const char *path);
void check_writable(const char *path);
void check_not_input(const char *path, const char *input);

/* Print @result, as JSON or with @print, and save it if there is an @output. */
void deliver(const json_t *result, bool json, const char *output,
	     void (*print)(const json_t *result, FILE *out));

#endif /* PROF_FIELDS_H */
