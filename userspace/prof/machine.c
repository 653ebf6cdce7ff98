// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause

#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "machine.h"
#include "result.h"

/* The first line of @path that holds @needle, without its newline, or NULL. Free it. */
static char *find_line(const char *path, const char *needle)
{
	FILE *file = fopen(path, "re");
	char *line = NULL;
	size_t size = 0;
	bool found = false;

	if (!file)
		return NULL;
	while (!found && getline(&line, &size, file) > 0)
		found = strstr(line, needle);
	fclose(file);
	if (!found) {
		free(line);
		return NULL;
	}
	line[strcspn(line, "\n")] = '\0';
	return line;
}

enum board machine_board(void)
{
	char *line = find_line("/proc/cmdline", "ascon_board=");
	enum board board = BOARD_NONE;

	if (line)
		board = strstr(line, "ascon_board=modelled") ? BOARD_MODELLED : BOARD_UNTIMED;
	free(line);
	return board;
}

const char *machine_timing(void)
{
	static const char *const labels[] = {
		[BOARD_NONE] = "measured",
		[BOARD_MODELLED] = "modelled",
		[BOARD_UNTIMED] = "emulated",
	};

	return labels[machine_board()];
}

static char *cpuinfo_value(const char *key)
{
	char *line = find_line("/proc/cpuinfo", key);
	const char *colon = line ? strstr(line, ": ") : NULL;
	char *value = colon ? xstrdup(colon + 2) : NULL;

	free(line);
	return value;
}

/* arm64 has no model name, only the numbers of its maker and its part. */
static json_t *cpu_name(void)
{
	char *name = cpuinfo_value("model name"), *maker = cpuinfo_value("CPU implementer");
	char *part = cpuinfo_value("CPU part");
	json_t *cpu;

	if (!name && maker && part)
		name = xasprintf("implementer %s, part %s", maker, part);
	cpu = json_text(name ?: "unknown");
	free(name);
	free(maker);
	free(part);
	return cpu;
}

json_t *machine_describe(void)
{
	struct utsname system;

	uname(&system);
	return json_pack("{s:o, s:o, s:i, s:o, s:o, s:s}", "host", json_text(system.nodename),
			 "cpu", cpu_name(), "cpus", (int)sysconf(_SC_NPROCESSORS_ONLN), "arch",
			 json_text(system.machine), "kernel", json_text(system.release), "timing",
			 machine_timing());
}
