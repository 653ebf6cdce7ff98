#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#
# In the guest, for machine.bats: look at the bare machine, with no driver loaded.
set -e

first=0xc000000
second=0xc010000

# chunk BASE: absorb two blocks into the zero state; print the status and the state's words.
chunk() {
	devmem $(($1 + 0xc)) 32 1
	for word in 1 2 3 4; do
		devmem $(($1 + 0x800)) 32 $word
	done
	state=$(for at in 0x40 0x48 0x50 0x58 0x60; do devmem $(($1 + at)) 64; done)
	echo "$(devmem $(($1 + 0x10))) $(echo "$state" | tr -d '\n')"
}

cd out
cat /proc/cmdline >cmdline
(cd /sys/bus/platform/devices && echo ./*.crypto) >devices
for cache in /sys/devices/system/cpu/cpu0/cache/index*; do
	(cd "$cache" && cat level type size ways_of_associativity coherency_line_size) | xargs
done >caches

echo "$(devmem $first) $(devmem $second)" >ids-at-start
board-fault none
devmem $first >id
for fault in none stuck error reset flip; do
	board-fault -d 1 $fault 2
	echo "$fault $(chunk $second)"
done >faults
chunk $first >neighbour
board-fault -d 1 error 5
chunk $second >spared
for wrong in '-d 2 none' melt 'flip x' ''; do
	# shellcheck disable=SC2086 # several words
	board-fault $wrong 2>/dev/null || echo $?
done | xargs >refusals

known-costs latency >latency.txt
perf record -q -e cpu-clock -c 200000 -o /tmp/samples known-costs shares >shares.txt
perf report -q -i /tmp/samples --sort symbol -F period,symbol >samples
