// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Lines to runs. Rows are gathered into a part, which ends at a footer, a heading or a sign that
 * perf started again. Each part is held until the next is whole, because only then is it known
 * whether that was a run of its own, its summary, or some of its rows over again.
 */

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "perfstat_lines.h"
#include "perfstat_part.h"

struct parser {
	struct lines lines;
	struct json_rows json;
	struct part parts[2], *part, *held;
	struct block block;
	struct perfstat_run run;
	bool gap; /* other text has come since the last row */
	bool elided; /* and some of it was "..." */
	bool restarted; /* or "# started on" */
	bool seen_likely, seen_metrics, stopped;
	unsigned long runs;

	perfstat_run_fn *deliver;
	void *context;
	struct perfstat_error *error;
};

static void release(struct parser *parser)
{
	if (!parser->held->open || parser->stopped)
		return;
	part_report(parser->held, &parser->run);
	parser->stopped = !parser->deliver(&parser->run, parser->context);
	parser->held->open = false;
	parser->runs++;
}

static int end_part(struct parser *parser)
{
	struct part *part = parser->part, *held = parser->held;

	if (!part->open)
		return 0;
	if (part_end_block(part, &parser->block, parser->error))
		return -1;

	/* What merely could be rows is a program's output if real ones turn up. */
	if (part->likely && !held->likely)
		held->open = false;
	if (!part->likely && parser->seen_likely) {
		part->open = false;
		return 0;
	}
	parser->seen_likely |= part->likely;

	if (held->open && part_repeats(part, held)) {
		part->open = false;
		return part_absorb(held, part, parser->error);
	}
	if (held->open && part_summarizes(part, held))
		part_replace_intervals(part, held);
	else
		release(parser);
	parser->held = part;
	parser->part = held;
	held->open = false;
	return 0;
}

static int begin_part(struct parser *parser)
{
	struct part *part;

	if (end_part(parser))
		return -1;
	part = parser->part;
	part_init(part, parser->lines.number);
	part->after_gap = parser->gap;
	part->after_elision = parser->elided;
	part->after_restart = parser->restarted;
	return 0;
}

static bool is_credible(const struct parser *parser, const struct row *row)
{
	const struct part *part = parser->part;
	bool in_table = part->open && part->headed && !part->footed;

	if (row->likeness == ROW_CERTAIN)
		return true;
	if (row->cluttered && !(in_table && part->cluttered))
		return false;
	if (row->event.id == EVENT_OTHER)
		return in_table && row->layout == LAYOUT_TEXT;
	if (row->likeness == ROW_LIKELY)
		return true;
	/* It must not break into a table of another kind. */
	if (part->open && !part->footed && part->likely)
		return row->layout == part->layout && !part->intervals &&
		       (in_table || !parser->gap);
	return true;
}

static int add_row(struct parser *parser, const struct row *row)
{
	struct part *part = parser->part;
	bool timed = !isnan(row->time), again = false;
	bool fresh = !part->open || part->footed || parser->restarted;

	if (!is_credible(parser, row)) {
		parser->gap = true;
		return 0;
	}
	if (!fresh && part->rows) {
		fresh = row->layout != part->layout || timed != (part->intervals > 0) ||
			row->time < part->last_time;
		again = !fresh && !timed &&
			part_starts_again(part, &parser->block, row, parser->gap);
	}
	if ((fresh || again) && begin_part(parser))
		return -1;
	parser->part->may_repeat |= again;
	parser->gap = parser->restarted = parser->elided = false;
	return part_add(parser->part, &parser->block, row, parser->lines.number, parser->error);
}

/* " './app' (5 runs):", " 'system wide':" or " process id '12':" */
static int read_heading(struct parser *parser, const char *start, const char *text)
{
	const char *end = strchr(text, '\0'), *quote = strrchr(text, '\'');
	struct part *part;
	double repeats;

	if (begin_part(parser))
		return -1;
	parser->gap = parser->restarted = parser->elided = false;
	part = parser->part;
	part->headed = part->likely = true;
	part->layout = LAYOUT_TEXT;
	for (const char *at = parser->lines.text; at < start; at++)
		part->cluttered |= is_alnum(*at);

	text = skip_blanks(text);
	if (quote && quote > text) {
		const char *runs = after(quote, "' (");

		if (runs && decimal_parse(runs, &repeats) && repeats < 1e9)
			part->repeats = (unsigned long)repeats;
		end = *text == '\'' ? quote : quote + 1;
	}
	text += *text == '\'';
	snprintf(part->command, sizeof(part->command), "%.*s", (int)(end - text), text);
	part->system_wide = after(text, "system wide") || after(text, "CPU(s) ");
	return 0;
}

/* "1.5 seconds user", or "1.5 +- 0.1 seconds time elapsed": never with grouping. */
static bool read_footer(struct parser *parser, const char *word)
{
	const char *line = parser->lines.text, *rest = skip_blanks(word + strlen(" seconds"));
	const char *start = memmem(line, word - line, " +- ", 4) ?: word;
	struct part *part = parser->part;
	double *seconds;

	if (after(rest, "time elapsed"))
		seconds = &part->elapsed;
	else if (after(rest, "user"))
		seconds = &part->user;
	else if (after(rest, "sys"))
		seconds = &part->system;
	else
		return false;
	while (start > line && is_blank(start[-1]))
		start--;
	while (start > line && (is_digit(start[-1]) || start[-1] == '.' || start[-1] == ','))
		start--;
	if (!part->open || !isnan(*seconds) || !decimal_parse(start, seconds))
		return false;
	part->footed = part->likely = true;
	part->last_line = parser->lines.number;
	return true;
}

static int read_json(struct parser *parser)
{
	const char *text = parser->lines.text;
	struct row row;

	while (json_rows_next(&parser->json, &text, &row))
		if (add_row(parser, &row))
			return -1;
	return 0;
}

static bool is_json(const struct parser *parser, const char *line)
{
	const char *quote = strchr(line, '"');

	if (parser->json.key[0] && strchr("\":", line[strspn(line, " \t>")]))
		return true;
	if (strstr(line, "{\"counter-value\""))
		return true;
	if (!quote)
		return parser->json.open && strpbrk(line, "{}");
	return parser->json.open || strstr(quote, "\":") || strstr(quote, "\" :");
}

/* A spreadsheet may have quoted the fields. */
static void drop_quotes(char *line)
{
	char *out = strchr(line, '"');

	if (!out)
		return;
	for (const char *in = out; *in; in++)
		if (*in != '"')
			*out++ = *in;
	*out = '\0';
}

static void read_other(struct parser *parser, const char *line)
{
	const char *at = line + strspn(line, " \t>");

	parser->seen_metrics |= strstr(at, "insn per cycle") || strstr(at, "retiring");
	if (strstr(at, "# started on")) {
		parser->restarted = true;
	} else if (*at == '#' || *at == '(' || (*at == '[' && strchr(at, '%'))) {
		/* A row's second metric takes its running share with it. */
		if (!parser->gap)
			block_amend(&parser->block, at);
		return;
	} else if (strstr(at, "...") || strstr(at, "\xe2\x80\xa6") || strcasestr(at, "snip")) {
		parser->gap = parser->elided = true;
	} else if (*at && !strchr(at, '#') && is_alnum(*at)) {
		parser->gap = true;
	}
	parser->block.last = NULL;
}

static int read_line(struct parser *parser)
{
	static const char heading[] = "Performance counter stats for";
	char *line = parser->lines.text;
	const char *found;
	struct row row;

	if (parser->lines.length < 3 && !parser->json.open)
		return 0;
	found = strstr(line, heading);
	if (found)
		return read_heading(parser, found, found + strlen(heading));
	if (is_json(parser, line))
		return read_json(parser);
	if (parser->lines.length > PERFSTAT_MAX_ROW) {
		parser->gap = true;
		return 0;
	}
	found = strstr(line, " seconds ");
	if (found && read_footer(parser, found))
		return 0;
	drop_quotes(line);
	if (parser->lines.length >= strlen("1 cycles") && row_parse(line, &row))
		return add_row(parser, &row);
	read_other(parser, line);
	return 0;
}

static int read_all(struct parser *parser)
{
	const char *close = "}";
	struct row row;
	int ret;

	while ((ret = lines_next(&parser->lines, parser->error)) > 0)
		if (read_line(parser) || parser->stopped)
			return parser->stopped ? 0 : -1;
	if (ret || (json_rows_next(&parser->json, &close, &row) && add_row(parser, &row)) ||
	    end_part(parser))
		return -1;
	release(parser);
	if (parser->runs)
		return 0;
	if (!parser->lines.number)
		return perfstat_fail(
			parser->error, 0,
			"it is empty; perf stat writes to standard error, so save that with 'perf stat -o FILE' or '2>FILE'");
	return perfstat_fail(
		parser->error, parser->lines.number, "%s",
		parser->seen_metrics ?
			"the input ends with metrics but no counts; run 'perf stat -e cycles,instructions' without --metric-only" :
			"the input ends with no perf stat output in it; perf stat writes to standard error, so save that with 'perf stat -o FILE' or '2>FILE'");
}

int perfstat_read(FILE *input, perfstat_run_fn *deliver, void *context,
		  struct perfstat_error *error)
{
	struct parser *parser = calloc(1, sizeof(*parser));
	int ret;

	if (!parser)
		return perfstat_fail(error, 0, "out of memory");
	parser->lines.input = input;
	parser->part = &parser->parts[0];
	parser->held = &parser->parts[1];
	parser->deliver = deliver;
	parser->context = context;
	parser->error = error;
	ret = read_all(parser);
	free(parser->block.seen.slot);
	free(parser);
	return ret;
}

static bool keep(const struct perfstat_run *run, void *context)
{
	*(struct perfstat_run *)context = *run;
	return true;
}

int perfstat_read_one(FILE *input, struct perfstat_run *run, struct perfstat_error *error)
{
	return perfstat_read(input, keep, run, error);
}
