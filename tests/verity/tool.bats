#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# sanitize: yes
# ascon-verity on files. Whether the kernel accepts its trees is in board.bats.

load ../helpers

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	head -c $((17 * 512)) <(seq 10000) >data
}

# level_above FILE: the digests of its 512-byte blocks, salted with "AB" and padded to whole blocks.
level_above() {
	mkdir "$1.blocks"
	basenc -w 1024 --base16 "$1" | sed s/^/4142/ | basenc -d --base16 |
		split -a 3 -b 514 - "$1.blocks/"
	asconsum "$1.blocks"/* | cut -c -64 | tr a-f A-F | basenc -d --base16 |
		dd bs=512 iflag=fullblock conv=sync status=none
}

@test "the tree and the table are those of format 1" {
	head -c $((2049 * 512)) <(seq 200000) >data
	level_above data >leaves
	level_above leaves >middle
	level_above middle >top
	root=$({ printf AB && cat top; } | asconsum | cut -c -64)
	same "$(ascon-verity --block-size 512 --salt 4142 data hashes)" \
		"0 2049 verity 1 data hashes 512 512 2049 0 ascon-hash256 $root 4142"
	cat top middle leaves | cmp - hashes
}

@test "the table names the target's devices and driver" {
	truncate -s 4096 data
	root=$(asconsum -a ascon-hash <data | cut -c -64)
	same "$(ascon-verity -a ascon-hash --salt - --backend fpga --data-device /dev/a \
		--hash-device 8:2 data hashes)" "0 8 verity 1 /dev/a 8:2 4096 4096 1 0 ascon-hash-fpga $root -"
}

@test "the salt is random unless given" {
	one=$(ascon-verity --block-size 512 data one) two=$(ascon-verity --block-size 512 data two)
	[[ ${one##* } =~ ^[0-9a-f]{64}$ ]]
	[ "${one##* }" != "${two##* }" ]
}

@test "the tree can follow the data in one image" {
	table=$(ascon-verity --block-size 512 --salt 00 data hashes)
	cp data image
	same "$(ascon-verity --block-size 512 --salt 00 --hash-offset 8704 image image)" \
		"0 17 verity 1 image image 512 512 17 17 ascon-hash256 ${table#*hash256 }"
	cat data hashes | cmp - image
}

@test "data is not overwritten without --force" {
	ascon-verity --block-size 512 data hashes
	cp data original
	run -1 ascon-verity --block-size 512 hashes data
	contains "$output" "--force overwrites it"
	ln data alias
	run -1 ascon-verity --block-size 512 --force data alias
	contains "$output" "--hash-offset (8704 for all of it)"
	cmp data original
	ascon-verity --block-size 512 --force data hashes
}

@test "bad input names the fix, prints no table and creates nothing" {
	mkfifo fifo
	: >empty
	while IFS='|' read -r expected arguments fix; do
		# shellcheck disable=SC2086 # several words
		run "-$expected" --separate-stderr ascon-verity $arguments
		same "$output" ""
		# shellcheck disable=SC2154 # run sets it
		contains "$stderr" "$fix"
		[ ! -e hashes ]
	done <<-END
		1|data hashes|truncate -s %4096
		1|empty hashes|is empty
		1|missing hashes|No such file
		1|fifo hashes|neither a file nor a block device
		2|data|give DATA and HASHES
		2|-a ascon-xof128 data hashes|ascon-hash256 or ascon-hash
		2|--backend library data hashes|kernel, cpu or fpga
		2|--salt abc data hashes|in hexadecimal
		2|--salt $(printf %0514d 0) data hashes|1 to 256 bytes
		2|--block-size 1000 data hashes|a power of two
		2|--hash-offset 512 data hashes|a multiple of the block size
		2|--hash-offset -4096 data hashes|a number of bytes
		2|data hashes#1|--hash-device
	END
}

@test "a table that cannot be written is an error" {
	run -1 bash -c 'ascon-verity --block-size 512 data hashes >/dev/full'
	contains "$output" "No space left on device"
}
