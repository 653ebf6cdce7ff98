// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "run.h"

static void args_take(struct args *args, char *word)
{
	args->v = xreallocarray(args->v, args->count + 2, sizeof(*args->v));
	args->v[args->count++] = word;
	args->v[args->count] = NULL;
}

void args_addf(struct args *args, const char *format, ...)
{
	va_list values;
	char *word;

	va_start(values, format);
	if (vasprintf(&word, format, values) < 0)
		die("out of memory");
	va_end(values);
	args_take(args, word);
}

void args_extend(struct args *args, const char *const *words)
{
	while (words && *words)
		args_take(args, xstrdup(*words++));
}

void args_free(struct args *args)
{
	while (args->count)
		free(args->v[--args->count]);
	free(args->v);
	args->v = NULL;
}

static void quote_word(FILE *out, const char *word)
{
	if (*word && !strpbrk(word, " \t\n\r\"'\\$`!&|;<>()[]{}*?#~")) {
		fputs(word, out);
		return;
	}
	fputc('\'', out);
	for (; *word; word++) {
		if (*word == '\'')
			fputs("'\\'", out);
		fputc(*word, out);
	}
	fputc('\'', out);
}

char *args_quote(char *const *words)
{
	char *text;
	size_t len;
	FILE *out = open_memstream(&text, &len);

	if (!out)
		die("out of memory");
	for (size_t i = 0; words[i]; i++) {
		if (i)
			fputc(' ', out);
		quote_word(out, words[i]);
	}
	if (fclose(out))
		die("out of memory");
	return text;
}

static bool is_program(const char *path)
{
	struct stat status;

	return !stat(path, &status) && S_ISREG(status.st_mode) && !access(path, X_OK);
}

char *find_tool(const char *name)
{
	const char *dirs = getenv("PATH") ?: "/bin:/usr/bin";

	if (strchr(name, '/'))
		return is_program(name) ? xstrdup(name) : NULL;
	do {
		int len = (int)strcspn(dirs, ":");
		char *path = xasprintf("%.*s/%s", len ?: 1, len ? dirs : ".", name);

		if (is_program(path))
			return path;
		free(path);
		dirs += len;
	} while (*dirs++);
	return NULL;
}

void need_tool(const char *name, const char *package)
{
	char *path = find_tool(name);

	if (!path)
		die("%s is not installed, or not on the PATH; on Debian: apt install %s", name,
		    package);
	free(path);
}

/* What to clean up. A negative entry is a process group. */
static volatile pid_t children[8];
static char *scratch_dir;
static const int fatal_signals[] = { SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM };

/* This runs in a signal handler too, where readdir() is not safe. */
static void clean_up(void)
{
	char entries[4096] __attribute__((aligned(8)));
	ssize_t len;
	int dir;

	for (size_t i = 0; i < ARRAY_SIZE(children); i++)
		if (children[i])
			kill(children[i], children[i] < 0 ? SIGKILL : SIGTERM);

	dir = scratch_dir ? open(scratch_dir, O_RDONLY | O_DIRECTORY) : -1;
	if (dir < 0)
		return;
	while ((len = syscall(SYS_getdents64, dir, entries, sizeof(entries))) > 0) {
		for (char *at = entries; at < entries + len;
		     at += ((struct dirent64 *)at)->d_reclen)
			unlinkat(dir, at + offsetof(struct dirent64, d_name), 0);
	}
	close(dir);
	rmdir(scratch_dir);
}

static void on_fatal_signal(int number)
{
	clean_up();
	signal(number, SIG_DFL);
	raise(number);
}

static void set_fatal_signals(void (*handler)(int))
{
	for (size_t i = 0; i < ARRAY_SIZE(fatal_signals); i++)
		if (signal(fatal_signals[i], handler) == SIG_IGN)
			signal(fatal_signals[i], SIG_IGN);
}

static void arrange_clean_up(void)
{
	static bool arranged;

	if (arranged)
		return;
	arranged = true;
	atexit(clean_up);
	set_fatal_signals(on_fatal_signal);
	/* If our parent ignored this, there would be no exit status to wait for. */
	signal(SIGCHLD, SIG_DFL);
}

char *scratch_path(const char *name)
{
	if (!scratch_dir) {
		const char *parent = getenv("TMPDIR");
		char *dir;

		if (!parent || !*parent)
			parent = "/tmp";
		dir = xasprintf("%s/ascon-prof.XXXXXX", parent);
		arrange_clean_up();
		if (!mkdtemp(dir))
			die("cannot make a directory in %s: %s; set TMPDIR to a writable place",
			    parent, strerror(errno));
		scratch_dir = realpath(dir, NULL) ?: xstrdup(dir);
		free(dir);
	}
	return xasprintf("%s/%s", scratch_dir, name);
}

char *read_text(const char *path, size_t max)
{
	FILE *file = fopen(path, "re");
	char *text;

	if (!file)
		return NULL;
	text = xcalloc(max + 1, 1);
	text[fread(text, 1, max, file)] = '\0';
	fclose(file);
	return text;
}

static int above_standard(int fd)
{
	int moved;

	if (fd < 0 || fd > STDERR_FILENO)
		return fd;
	moved = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	close(fd);
	return moved;
}

void open_pipe(int fds[2])
{
	if (pipe2(fds, O_CLOEXEC))
		die("cannot make a pipe: %s", strerror(errno));
	fds[0] = above_standard(fds[0]);
	fds[1] = above_standard(fds[1]);
}

int open_file(const char *path, int flags)
{
	int fd = above_standard(open(path, flags | O_CLOEXEC, 0600));

	if (fd < 0)
		die("cannot open %s: %s", path, strerror(errno));
	return fd;
}

static bool in_group(const struct spawn_options *options)
{
	return options->group || options->tool;
}

static _Noreturn void become(char *const *argv, const struct spawn_options *options)
{
	const int standard[] = { options->in, options->out, options->err };
	char byte;

	set_fatal_signals(SIG_DFL);
	prctl(PR_SET_PDEATHSIG, in_group(options) ? SIGKILL : SIGTERM);
	if (in_group(options))
		setpgid(0, 0);
	if (options->tool) {
		setenv("LC_ALL", "C", 1);
		/* A shell starts background jobs with this ignored, and it is how we stop perf. */
		signal(SIGINT, SIG_DFL);
	}
	for (int fd = 0; fd < (int)ARRAY_SIZE(standard); fd++)
		if (standard[fd])
			dup2(standard[fd], fd);
	for (size_t i = 0; i < ARRAY_SIZE(options->keep); i++)
		if (options->keep[i])
			fcntl(options->keep[i], F_SETFD, 0);
	if (options->gate && read(options->gate, &byte, 1) != 1)
		_exit(EXIT_FAILURE);
	execvp(argv[0], argv);
	notice("cannot run %s: %s", argv[0], strerror(errno));
	_exit(127);
}

pid_t spawn(char *const *argv, const struct spawn_options *options)
{
	size_t slot = 0;
	pid_t pid;

	arrange_clean_up();
	while (slot < ARRAY_SIZE(children) && children[slot])
		slot++;
	errno = EAGAIN;
	pid = slot < ARRAY_SIZE(children) ? fork() : -1;
	if (pid < 0)
		die("cannot start %s: %s", argv[0], strerror(errno));
	if (!pid)
		become(argv, options);
	if (in_group(options))
		setpgid(pid, pid);
	children[slot] = in_group(options) ? -pid : pid;
	return pid;
}

int reap(pid_t pid, struct rusage *usage)
{
	int status;

	while (wait4(pid, &status, 0, usage) < 0)
		if (errno != EINTR)
			die("cannot wait for process %d: %s", pid, strerror(errno));
	for (size_t i = 0; i < ARRAY_SIZE(children); i++)
		if (abs(children[i]) == pid)
			children[i] = 0;
	return status;
}

static bool has_ended(pid_t pid)
{
	siginfo_t info = { 0 };

	return waitid(P_PID, pid, &info, WEXITED | WNOHANG | WNOWAIT) || info.si_pid;
}

bool ends_within(pid_t pid, double seconds)
{
	double end = clock_seconds(CLOCK_MONOTONIC) + seconds;
	struct pollfd exit_event = { (int)syscall(SYS_pidfd_open, pid, 0), POLLIN, 0 };

	while (!has_ended(pid) && seconds > 0) {
		/* Where there is no pidfd, ppoll() ignores it and only sleeps. */
		double nap = fmin(seconds, exit_event.fd < 0 ? 0.001 : 0.5);

		ppoll(&exit_event, 1, &(struct timespec){ .tv_nsec = (long)(nap * 1e9) }, NULL);
		seconds = end - clock_seconds(CLOCK_MONOTONIC);
	}
	if (exit_event.fd >= 0)
		close(exit_event.fd);
	return has_ended(pid);
}

char *describe_status(int status)
{
	if (WIFSIGNALED(status))
		return xasprintf("was killed by signal %d (%s)", WTERMSIG(status),
				 strsignal(WTERMSIG(status)));
	return xasprintf("exited with status %d", WEXITSTATUS(status));
}

double timeval_seconds(struct timeval time)
{
	return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

bool await_line(int fd)
{
	char byte = 0;

	while (byte != '\n')
		if (TEMP_FAILURE_RETRY(read(fd, &byte, 1)) != 1)
			return false;
	return true;
}

bool send_line(int fd, const char *line)
{
	sighandler_t old = signal(SIGPIPE, SIG_IGN);
	bool sent = dprintf(fd, "%s\n", line) > 0;

	signal(SIGPIPE, old);
	return sent;
}
