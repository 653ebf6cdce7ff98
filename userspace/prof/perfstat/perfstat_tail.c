// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* What follows the event in a row of text or of -x. */

#include <math.h>
#include <string.h>

#include "perfstat_row.h"

static void set_cgroup(struct row *row, const char *start, const char *end)
{
	row->in_cgroup = true;
	row->place = fold_text(row->place, start, end);
}

/* [CGROUP] [SPREAD%] TIME SHARE METRIC UNIT, of which old versions have only the first. */
bool row_parse_fields(const char *at, const char *separator, struct row *row)
{
	for (const char *end; (at = after(at, separator) ?: after(skip_blanks(at), separator));
	     at = end) {
		const char *digits_end, *next;
		double value;

		at = is_blank(*separator) ? at : skip_blanks(at);
		end = strstr(at, separator) ?: strchr(at, '\0');
		next = decimal_parse(at, &value);
		if (next && *next == '%') {
			row->spread = value / 100;
			end = next + 1;
			continue;
		}
		digits_end = skip_digits(at);
		if (digits_end == at || skip_blanks(digits_end) < end) {
			if (at < end && is_digit(*at) && next >= end)
				return false;
			if (at < end)
				set_cgroup(row, at, end);
			continue;
		}
		/* That was the running time. Its share has two decimals, after either mark. */
		at = after(end, separator);
		at = at ? decimal_parse(skip_blanks(at), &value) : NULL;
		if (!at || !(value <= 101))
			return false;
		row->running = value / 100;
		at = after(at, separator);
		at = at ? decimal_parse(at, &value) : NULL;
		if (at && (at[-2] == '.' || at[-4] == '.') && strstr(at, "CPUs"))
			row->cpus_utilized = value;
		return true;
	}
	return false;
}

void row_parse_shares(const char *tail, struct row *row)
{
	for (const char *at = tail; (at = strpbrk(at, "([")); at++) {
		const char *start = skip_blanks(at + 1);
		const char *spread = after(start, "+-"), *end;
		double value;

		end = decimal_parse(skip_blanks(spread				    ?:
							after(start, "scaled from") ?:
										      start),
				    &value);
		if (end && *end == '%' && value >= 0)
			*(spread ? &row->spread : &row->running) = value / 100;
	}
}

bool row_parse_tail(const char *tail, struct row *row, double *unit)
{
	const char separator[] = { *tail, '\0' };
	const char *at = skip_blanks(tail), *end;
	struct row fields = *row;
	double metric;

	if (*at && !strchr("#([", *at) && row_parse_fields(tail, separator, &fields)) {
		*row = fields;
		row->layout = fold(0, *tail);
		row->likeness = ROW_CERTAIN;
		return true;
	}
	if (after(at, "(msec"))
		*unit = 1e-3;
	if (*at == '[' && is_letter(at[1])) {
		end = at + strcspn(at, "]");
		event_set_pmu(&row->event, at + 1, end);
		at = skip_blanks(end + (*end == ']'));
	} else if (*at == '(' && is_letter(at[1]) && !after(at, "(scaled")) {
		end = at + strcspn(at, ")");
		at = skip_blanks(end + (*end == ')'));
	}
	if (is_alnum(*at) || *at == '/') {
		end = at + strcspn(at, " \t");
		set_cgroup(row, at, end);
		at = skip_blanks(end);
	}
	if (is_alnum(*at))
		return false;

	row_parse_shares(at, row);
	end = *at == '#' ? decimal_parse(skip_blanks(at + 1), &metric) : NULL;
	if (end && after(skip_blanks(end), "CPU"))
		row->cpus_utilized = metric;
	if (end || !isnan(row->running) || !isnan(row->spread))
		row->likeness = ROW_CERTAIN;
	return true;
}
