// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* asconsum: print Ascon checksums. */

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <asconhash.h>

static const char usage[] =
	"Usage: asconsum [OPTION]... [FILE]...\n"
	"Print Ascon checksums. With no FILE, or when FILE is -, read standard input.\n"
	"\n"
	"  -a, --algorithm NAME  ascon-hash256 (default), ascon-hash (v1.2), ascon-xof128\n"
	"                        or ascon-cxof128\n"
	"      --backend NAME    auto (default), library, kernel, cpu or fpga\n"
	"      --help            show this help\n";

static int hash_fd(struct ascon_hasher *hasher, int fd, uint8_t *digest)
{
	static uint8_t buffer[256 << 10];
	ssize_t len;

	ascon_hasher_reset(hasher);
	while ((len = read(fd, buffer, sizeof(buffer))) > 0)
		if (ascon_hasher_update(hasher, buffer, len))
			break;
	return len < 0 ? -errno : ascon_hasher_final(hasher, digest, ASCON_HASH_BYTES);
}

static bool sum_file(struct ascon_hasher *hasher, const char *name)
{
	bool is_stdin = !strcmp(name, "-");
	int fd = is_stdin ? STDIN_FILENO : open(name, O_RDONLY);
	uint8_t digest[ASCON_HASH_BYTES] = { 0 };
	int err = fd < 0 ? -errno : hash_fd(hasher, fd, digest);

	if (!is_stdin && fd >= 0)
		close(fd);
	if (err) {
		warnx("%s: %s", name, strerror(-err));
		return false;
	}
	for (size_t i = 0; i < sizeof(digest); i++)
		printf("%02x", digest[i]);
	printf("  %s\n", name);
	return true;
}

int main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "algorithm", required_argument, NULL, 'a' },
		{ "backend", required_argument, NULL, 'B' },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	enum ascon_algorithm algorithm = ASCON_HASH256;
	enum ascon_backend backend = ASCON_BACKEND_AUTO;
	struct ascon_hasher *hasher;
	struct ascon_error error;
	bool ok = true;
	int option;

	while ((option = getopt_long(argc, argv, "a:", options, NULL)) != -1) {
		switch (option) {
		case 'a':
			if (ascon_algorithm_from_name(optarg, &algorithm))
				errx(1, "unknown algorithm '%s': see --help", optarg);
			break;
		case 'B':
			if (ascon_backend_from_name(optarg, &backend))
				errx(1, "unknown back end '%s': see --help", optarg);
			break;
		case 'h':
			fputs(usage, stdout);
			return 0;
		default:
			fputs("Try 'asconsum --help' for more information.\n", stderr);
			return 1;
		}
	}

	hasher = ascon_hasher_open(algorithm, backend, &error);
	if (!hasher)
		errx(1, "%s", error.message);
	if (optind == argc)
		ok = sum_file(hasher, "-");
	for (int i = optind; i < argc; i++)
		ok &= sum_file(hasher, argv[i]);
	ascon_hasher_close(hasher);
	if (fflush(stdout) || ferror(stdout))
		err(1, "write error");
	return !ok;
}
