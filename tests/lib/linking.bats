#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause

load ../helpers

@test "the shared library exports exactly what the header declares" {
	declared=$(cpp -P "$ROOT/userspace/include/asconhash.h" | grep -o '\bascon_[a-z0-9_]*(' |
		tr -d '(' | sort -u)
	contains "$declared" ascon_hasher_open
	same "$(nm -D --defined-only -j "$BUILD/lib/libasconhash.so" | sort)" "$declared"
}

@test "every global symbol of the archive starts with ascon_" {
	symbols=$(nm -g --defined-only -j "$BUILD/lib/libasconhash.a")
	contains "$symbols" ascon_hash
	same "$(grep -v -e '^ascon_' -e '^$' -e '\.o:$' <<<"$symbols")" ""
}

@test "the header serves C99 and C++" {
	cd "$BATS_TEST_TMPDIR"
	printf '#include <asconhash.h>\nint main(void) { return !ascon_version(); }\n' >user.c
	for compiler in "gcc -std=c99" "g++ -x c++"; do
		$compiler -pedantic -Wall -Wextra -Werror -I"$ROOT/userspace/include" user.c \
			-L"$BUILD/lib" -lasconhash -o user
		LD_LIBRARY_PATH=$BUILD/lib ./user
	done
}
