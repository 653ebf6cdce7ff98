// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause

#include <dirent.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "base/child.h"
#include "base/cleanup.h"
#include "base/clock.h"
#include "base/dictionary.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/message.h"
#include "collect/callgrind.h"
#include "collect/objects.h"
#include "collect/perfctl.h"
#include "collect/step.h"
#include "model/thresholds.h"

#define OUTPUT "callgrind."

#define USUAL_WAYS	 8
#define CODE_CACHE_BYTES (1 << 20) /* large and direct-mapped, which is quickest to simulate */
#define BLOCK_LINES	 16 /* in a line of PASS_BLOCKS: a run that is worth prefetching */

void simulation_init(struct simulation *simulation, double time_limit)
{
	struct pollfd input = { STDIN_FILENO, POLLIN, 0 };

	need_tool("valgrind", "valgrind");
	*simulation = (struct simulation){ .time_limit = time_limit, .input_offset = -1 };
	if (isatty(STDIN_FILENO))
		return;
	simulation->input_offset = lseek(STDIN_FILENO, 0, SEEK_CUR);
	/* A pipe that is empty and closed has nothing to miss. */
	simulation->input_lost = simulation->input_offset < 0 && poll(&input, 1, 0) >= 0 &&
				 input.revents != POLLHUP && input.revents != POLLNVAL;
}

static void prepend_to_variable(const char *name, const char *ours, const char *separator)
{
	const char *theirs = getenv(name);
	char *both = xasprintf("%s%s%s", ours, theirs ? separator : "", theirs ?: "");

	setenv(name, both, 1);
	free(both);
}

/* Valgrind's x86 has neither AVX-512 nor transactions, and both libraries pick their code by them. */
void simulation_match_libraries(void)
{
	/* Of two settings the last counts, so the user's own stays in force. */
	prepend_to_variable(
		"GLIBC_TUNABLES",
		"glibc.cpu.hwcaps=-AVX512F,-AVX512VL,-AVX512BW,-AVX512DQ,-AVX512CD,-RTM", ":");
	prepend_to_variable("ASCON_DISABLE", "avx512,avx512vl", ",");
}

void simulation_free(struct simulation *simulation)
{
	sites_free(&simulation->sites);
	free(simulation->calls);
}

/* Valgrind wants a power of two of sets, so ways beyond @least_ways take up the rest. */
static void add_cache(struct args *args, const char *name, double bytes, double line,
		      double least_ways)
{
	double sets = exp2(floor(log2(bytes / line / least_ways))),
	       ways = floor(bytes / line / sets);

	args_addf(args, "--%s=%.0f,%.0f,%.0f", name, sets * ways * line, ways, line);
}

/* Valgrind expands % in a file's name. */
static void add_output(struct args *args, const char *tool)
{
	char *path = scratch_path(OUTPUT), *escaped = xcalloc(strlen(path) + 1, 2), *end = escaped;

	for (const char *at = path; *at; at++) {
		if (*at == '%')
			*end++ = '%';
		*end++ = *at;
	}
	args_addf(args, "--%s-out-file=%s%%p", tool, escaped);
	free(escaped);
	free(path);
}

static bool is_by_cachegrind(enum pass pass)
{
	return pass == PASS_TOTALS || pass == PASS_BLOCKS;
}

static void add_valgrind(struct args *args, enum pass pass, const struct calibration *c)
{
	const char *tool = is_by_cachegrind(pass) ? "cachegrind" : "callgrind";
	bool inner = pass == PASS_PREFETCH || pass == PASS_BLOCKS;
	double outer_line;

	args_add(args, "valgrind", "--command-line-only=yes", "-q", "--vgdb=no",
		 "--trace-children=yes", "--fair-sched=try");
	args_addf(args, "--tool=%s", tool);
	add_output(args, tool);
	if (!is_by_cachegrind(pass)) {
		args_add(args, "--dump-instr=yes", "--dump-line=no", "--compress-pos=no",
			 "--compress-strings=no", "--separate-recs=1");
		/* A child would otherwise report all that its parent had done, a second time. */
		args_add(args, "--dump-before=_Fork", "--dump-before=fork", "--dump-before=vfork");
		/* Our library's test of itself would drown a program's one call of it. */
		args_add(args, "--toggle-collect=ascon_*known_answers", "--collect-atstart=yes");
	}
	if (pass == PASS_COUNT || pass == PASS_CALLS)
		return;

	/* It has two levels, so each pass looks at a different pair of the machine's. */
	outer_line = pass == PASS_BLOCKS ? BLOCK_LINES * c->line : c->line;
	args_add(args, "--cache-sim=yes");
	add_cache(args, "I1", CODE_CACHE_BYTES, outer_line, 1);
	add_cache(args, "D1", !inner && c->cache > c->l2 ? c->l2 : c->l1, c->line, USUAL_WAYS);
	add_cache(args, "LL", inner ? c->l2 : c->cache_held, outer_line, USUAL_WAYS);
	if (pass == PASS_PREFETCH)
		args_add(args, "--simulate-hwpref=yes");
}

static pid_t start(const struct simulation *simulation, enum pass pass, const struct args *command,
		   int *gate)
{
	struct spawn_options options = { .group = true, .gate = gate };
	struct args args = { 0 };
	pid_t pid;

	/* A file is read again from where it stood. What came through a pipe is gone. */
	if (simulation->input_offset < 0 ||
	    lseek(STDIN_FILENO, simulation->input_offset, SEEK_SET) < 0)
		options.in = open_file("/dev/null", O_RDONLY);
	options.out = open_file("/dev/null", O_WRONLY);
	options.err = options.out;
	if (pass != PASS_NATIVE) {
		add_valgrind(&args, pass, simulation->machine);
		if (simulation->with_jumps && pass > PASS_COUNT)
			args_add(&args, "--collect-jumps=yes");
		args_add(&args, "--");
	}
	args_extend(&args, (const char *const *)command->v);
	pid = spawn(args.v, &options);
	args_free(&args);
	close(options.out);
	if (options.in)
		close(options.in);
	return pid;
}

/* The columns of a row after its address. Zeros at the end are left out. */
enum {
	IR,
	DR,
	DW,
	I1MR,
	D1MR,
	D1MW,
	ILMR,
	DLMR,
	DLMW,
	COLUMNS
};

static void take_work(double count[SITE_COUNTS], const double *column)
{
	count[SITE_EXECUTED] = column[IR];
	count[SITE_READS] = column[DR];
	count[SITE_WRITES] = column[DW];
}

static void take_traffic(double count[SITE_COUNTS], const double *column)
{
	count[SITE_L2_MISSES] = column[D1MR] + column[D1MW];
	count[SITE_L2_WRITE_MISSES] = column[D1MW];
	count[SITE_READ_MISSES] = column[DLMR];
	count[SITE_WRITE_MISSES] = column[DLMW];
}

static void add_row(struct simulation *simulation, enum pass pass, struct site site,
		    const double *column)
{
	simulation->instructions += column[IR];
	if (pass == PASS_COUNT)
		return;
	if (!simulation->has_work)
		take_work(site.count, column);
	if (pass == PASS_PREFETCH) {
		site.count[SITE_L1_MISSES] = column[D1MR] + column[D1MW];
		site.count[SITE_L1_WRITE_MISSES] = column[D1MW];
		site.count[SITE_UNFORESEEN] = column[DLMR] + column[DLMW];
	} else {
		take_traffic(site.count, column);
	}
	sites_add(&simulation->sites, &site);
}

/* @known saves opening a file for each of its many mentions. */
static struct object *find_object(struct dictionary *known, const char *path)
{
	size_t number;

	/* Callgrind knows only an object's .text, so its stubs for calls are in none. */
	if (!strcmp(path, "???"))
		path = "[unknown]";
	if (!dictionary_get(known, path, &number)) {
		number = object_at_path(path)->number;
		dictionary_set(known, path, number);
	}
	return object_by_number(number);
}

/*
 *	ob=/usr/bin/app		the object of the rows that follow
 *	0x1139 12 4 0		an instruction, and its counts
 *	cob=/usr/lib/libc.so.6	the object of the next callee, if it is another
 *	calls=3 0x9a2f0		how often that was called, and its address
 *	0x113e 720 240		the instruction that called it, and the counts of all those calls
 *	jump=5 0x1200		the same for a jump; "jcnd=5/9" is one that was taken 5 times in 9
 */
void simulation_read(struct simulation *simulation, enum pass pass, FILE *file)
{
	struct object *object = object_at_path("[unknown]"), *callee = NULL;
	struct dictionary known = { 0 };
	struct call_site *call = NULL;
	char *line = NULL, *at;
	size_t size = 0;

	while (getline(&line, &size, file) > 0) {
		line[strcspn(line, "\n")] = '\0';
		if (!strncmp(line, "ob=", 3)) {
			object = find_object(&known, line + 3);
		} else if (!strncmp(line, "cob=", 4)) {
			callee = find_object(&known, line + 4);
		} else if (!strncmp(line, "calls=", 6) || !strncmp(line, "jump=", 5) ||
			   !strncmp(line, "jcnd=", 5)) {
			callee = callee ?: object;
			call = array_append(simulation->calls, simulation->call_count);
			call->is_jump = line[0] == 'j';
			call->calls = (double)strtoull(strchr(line, '=') + 1, &at, 10);
			at += strcspn(at, " ");
			call->callee_object = callee->number;
			call->callee_address = object_code_address(callee, strtoull(at, NULL, 16));
			callee = NULL;
		} else if (!strncmp(line, "0x", 2)) {
			uint64_t address = object_code_address(object, strtoull(line, &at, 16));
			double column[COLUMNS];

			for (int i = 0; i < COLUMNS; i++)
				column[i] = (double)strtoull(at, &at, 10);
			if (call) {
				call->object = object->number;
				call->address = address;
				call->instructions = column[IR];
			} else {
				add_row(simulation, pass,
					(struct site){ .object = object->number,
						       .address = address },
					column);
			}
			call = NULL;
		}
	}
	dictionary_free(&known);
	free(line);
}

/*
 * "summary: Ir I1mr ILmr Dr D1mr DLmr Dw D1mw DLmw". The instructions are the largest process's.
 * The traffic is that of all: one that runs few instructions may take most of the time in misses.
 */
static void read_totals(struct simulation *simulation, enum pass pass, FILE *file)
{
	static const int order[COLUMNS] = { IR, I1MR, ILMR, DR, D1MR, DLMR, DW, D1MW, DLMW };
	double column[COLUMNS] = { 0 }, count[SITE_COUNTS] = { 0 }, *totals = simulation->totals;
	char *line = NULL;
	size_t size = 0;

	while (getline(&line, &size, file) > 0) {
		char *at = strncmp(line, "summary:", 8) ? NULL : line + 8;

		for (int i = 0; at && i < COLUMNS; i++)
			column[order[i]] = (double)strtoull(at, &at, 10);
	}
	free(line);
	simulation->instructions += column[IR];
	if (pass == PASS_BLOCKS) {
		simulation->block_misses += column[DLMR] + column[DLMW];
		return;
	}
	take_work(count, column);
	take_traffic(count, column);
	for (int i = 0; i < SITE_COUNTS; i++)
		totals[i] = i == SITE_EXECUTED ? fmax(totals[i], count[i]) : totals[i] + count[i];
}

/* Each process writes a file as it ends, and one with a further suffix each time that it forks. */
static void read_outputs(struct simulation *simulation, enum pass pass)
{
	char *scratch = scratch_path("");
	DIR *dir = opendir(scratch);
	const struct dirent *entry;

	while (dir && (entry = readdir(dir))) {
		char *path = scratch_path(entry->d_name);
		FILE *file = strncmp(entry->d_name, OUTPUT, strlen(OUTPUT)) ? NULL :
									      fopen(path, "re");

		if (file) {
			if (is_by_cachegrind(pass))
				read_totals(simulation, pass, file);
			else
				simulation_read(simulation, pass, file);
			simulation->processes += ftell(file) &&
						 !strchr(entry->d_name + strlen(OUTPUT), '.');
			fclose(file);
			unlink(path);
		}
		free(path);
	}
	if (dir)
		closedir(dir);
	free(scratch);
}

static bool await_pass(struct simulation *simulation, enum pass pass, pid_t pid)
{
	double begin = clock_seconds(CLOCK_MONOTONIC) - simulation->spent;
	bool ended = false;

	report_step((struct step){ STEP_STARTING_PASS, .pass = pass,
				   .seconds = simulation->time_limit - simulation->spent });
	while (!ended && simulation->spent < simulation->time_limit && !interrupted()) {
		report_step((struct step){ STEP_PASS, .pass = pass, .seconds = simulation->spent });
		ended = ends_within(pid, fmin(0.25, simulation->time_limit - simulation->spent));
		simulation->spent = clock_seconds(CLOCK_MONOTONIC) - begin;
	}
	progress_done();
	kill(-pid, SIGKILL);
	return ended;
}

bool simulate(struct simulation *simulation, enum pass pass, const struct args *command)
{
	struct estimate_failure *failure = &simulation->failure;
	pid_t pid = start(simulation, pass, command, NULL);
	bool ended = await_pass(simulation, pass, pid);
	struct rusage usage;
	int status = reap(pid, &usage);

	simulation->cpu = timeval_seconds(usage.ru_utime) + timeval_seconds(usage.ru_stime);
	simulation->instructions = 0;
	simulation->call_count = 0;
	simulation->processes = 0;
	if (ended && !status)
		read_outputs(simulation, pass);
	simulation->has_work = simulation->sites.total[SITE_EXECUTED] > 0;
	if (pass == PASS_TOTALS)
		simulation->others =
			1 - simulation->totals[SITE_EXECUTED] / simulation->instructions;

	if (!ended && interrupted())
		*failure = (struct estimate_failure){ .cause = ESTIMATE_INTERRUPTED };
	else if (!ended)
		*failure =
			(struct estimate_failure){ ESTIMATE_TIMED_OUT, { simulation->time_limit } };
	else if (status)
		*failure = (struct estimate_failure){ ESTIMATE_RUN_FAILED, { status } };
	else if (!simulation->instructions)
		*failure = (struct estimate_failure){ .cause = ESTIMATE_NO_COUNTS };
	else
		*failure = (struct estimate_failure){ .cause = ESTIMATE_FINE };
	return failure->cause == ESTIMATE_FINE;
}

bool has_exact_totals(const struct simulation *simulation)
{
	return simulation->totals[SITE_EXECUTED] && simulation->others <= REPEATS_TO / 2;
}

/* A stream misses once in a block, where it missed each of its lines. The rest miss as often. */
double scattered_misses(const struct simulation *simulation)
{
	double lines = simulation->totals[SITE_L2_MISSES];

	return fmin(lines,
		    fmax(0, (BLOCK_LINES * simulation->block_misses - lines) / (BLOCK_LINES - 1)));
}

bool counts_are_whole(struct simulation *simulation)
{
	const struct sites *sites = &simulation->sites;
	double lost = sites->before_exec / fmax(sites->total[SITE_SAMPLES], STALL_SAMPLES);

	if (lost > OTHER_CODE)
		simulation->failure = (struct estimate_failure){ ESTIMATE_LOST_WORK, { lost } };
	else if (simulation->processes && simulation->processes <= sites->forks)
		simulation->failure = (struct estimate_failure){ .cause = ESTIMATE_LOST_WORK };
	else
		return true;
	return false;
}

/*
 * A command that runs for a set time does less work under valgrind. If valgrind slowed it less
 * than it does most code, see whether a faster pass gets more done.
 */
bool work_repeats(struct simulation *simulation, char *const *command, double cpu, double wall)
{
	const struct args words = { .v = (char **)command };
	double first = simulation->instructions;
	double second = has_exact_totals(simulation) ? simulation->totals[SITE_EXECUTED] : 0;
	/* One that was hardly slowed at all is the more suspect. But the totals are not so exact. */
	double tolerance = !second && simulation->cpu < wall + VALGRIND_SECONDS ? REPEATS_CLOSELY :
										  REPEATS_TO;

	if (simulation->cpu >
	    fmax(USUAL_SLOWDOWN * fmin(cpu, wall), TIMED_SLOWDOWN * wall) + 2 * VALGRIND_SECONDS)
		return true;
	if (!second) {
		if (!simulate(simulation, PASS_COUNT, &words))
			return false;
		second = simulation->instructions;
	}
	if (fabs(second / first - 1) <= tolerance)
		return true;
	simulation->failure = (struct estimate_failure){ ESTIMATE_VARIES, { first, second } };
	return false;
}

bool takes_as_long_again(struct simulation *simulation, const struct args *command,
			 const struct args *sampler, double user)
{
	struct perf_session perf;
	struct rusage usage;
	int gate;
	pid_t pid = start(simulation, PASS_NATIVE, command, &gate);
	char *pids = xasprintf("%d", pid);
	bool ended;

	perf_attach(&perf, sampler, pids);
	free(pids);
	send_line(gate, "");
	close(gate);
	ended = await_pass(simulation, PASS_NATIVE, pid);
	perf_detach(&perf);
	return !reap(pid, &usage) && ended && timeval_seconds(usage.ru_utime) >= OVER_HALF * user;
}
