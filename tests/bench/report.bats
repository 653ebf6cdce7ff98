#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# sanitize: yes
# shellcheck disable=SC2016 # for the inner shell

load ../helpers
load common

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

@test "a page is written whole or not at all" {
	echo old >page.html
	head -c 300 "$SAVED/bench.json" >cut.json
	refuses 1 "cut.json" report "$SAVED/stat.json" cut.json -o page.html
	run -1 bash -c 'trap "" XFSZ; ulimit -f 8; ascon-prof report "$SAVED/stat.json" -o page.html'
	contains "$output" "cannot write page.html"
	same "$(cat page.html*)" old
}

@test "wrong usage loses nothing" {
	cp "$SAVED/stat.json" .
	refuses 2 "would replace one of the inputs" report stat.json -o stat.json
	refuses 2 "and the page to write" report stat.json
	refuses 2 "and the page to write" report -o stat.json
	cp stat.json other.json
	refuses 2 "a saved result" report -o stat.json other.json
	cmp stat.json "$SAVED/stat.json"
}

@test "a result that the page has no place for is left out, aloud" {
	echo '{"schema": 1, "kind": "doctor"}' >doctor.json
	refuses 1 "nothing to show" report doctor.json -o page.html
	run -0 ascon-prof report doctor.json "$SAVED/stat.json" -o page.html
	contains "$output" "left out doctor.json"
}
