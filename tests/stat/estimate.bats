#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# shellcheck disable=SC2154 # bats sets $stderr
#
# "make accuracy" scores the verdicts. These check the machinery and its guards.

load ../helpers
load common

setup_file() {
	calibrate_once
}

setup() {
	need_perf
	cd "$BATS_TEST_TMPDIR" || return
}

estimate() {
	run -0 --separate-stderr ascon-prof stat --json --estimate "$@"
}

# With a PMU the verdict stands without the estimate, and the reason is a warning.
given_up() {
	same "$(jq -r .estimate_failure <<<"$output")" "$1"
	holds 'any(.advice[]; startswith("--estimate")) | not'
	has_pmu || holds '.rule == "estimate-failed" and .ipc == null and .ipc_source == "none"'
}

@test "slow arithmetic is compute-bound though its IPC is low, in a shell's children too" {
	estimate -- sh -c 'known-workload sqrt-chain 16 6; known-workload sqrt-chain 16 6; true'
	holds '.verdict == "compute-bound" and .ipc < .threshold and .shares.source == "sampled" and
		.instructions > 12e6 * 8 and .instructions < 12e6 * 25'
	has_pmu || holds '.ipc_source == "estimated"'
	contains "$stderr" "under valgrind this will take about"
	[[ $stderr != *prefetcher* ]]
}

@test "one pass settles a program with few misses" {
	seq 600000 >numbers
	estimate -- gzip -9k -f numbers
	holds '.verdict == "compute-bound" and .confidence == "high" and .ipc > 0.5 and
		.estimate_failure == null'
	same "$(grep -c 'running it again under valgrind' <<<"$stderr")" 1
}

@test "a slow loop takes at most two, and its instructions count once" {
	estimate -- known-workload chase 128 30
	holds '.estimate_failure == null and .instructions > 30e6 * 2 and .instructions < 30e6 * 5'
	(($(grep -c 'running it again under valgrind' <<<"$stderr") <= 2))
}

@test "samples at divisions settle it without placing a miss" {
	grep -q GenuineIntel /proc/cpuinfo || skip "other cores may carry a sample past its division"
	if has_pmu; then skip "the PMU's own stalls could decide"; fi
	estimate -- known-workload sqrt-chain 16384 20
	# A calibration on a busy core has a low threshold, at which one pass is enough.
	holds '(.rule == "slow-arithmetic" or .rule == "few-misses" and .ipc >= .threshold / 4) and
		.confidence == "high" and .shares.compute > 0.55 and
		.instructions > 20e6 * 8 and .instructions < 20e6 * 16'
	[[ $stderr != *prefetcher* && $stderr != *"instructions that miss"* ]]
}

@test "a walk along a list is not surely compute-bound, though its arithmetic takes the samples" {
	estimate -- known-workload list-roots "$(beyond_caches)" 2
	holds '.estimate_failure == null and (.verdict != "compute-bound" or .confidence == "low")'
}

@test "our library keeps to code that valgrind has, and to what the user chose" {
	# shellcheck disable=SC2016 # for the inner shell
	ASCON_DISABLE=neon estimate -- sh -c 'echo "$ASCON_DISABLE" >seen; exec known-workload ascon 16 5'
	holds '.verdict == "compute-bound" and .ipc > 0.5 and .estimate_failure == null'
	same "$(cat seen)" avx512,avx512vl,neon
}

@test "a program that is written anew for each run is still the same program" {
	seq 600000 >numbers
	estimate -- sh -c "rm -f copy && cp $(type -P gzip) copy && exec ./copy -9kf numbers"
	holds '.verdict == "compute-bound" and .estimate_failure == null'
}

# totals_are SUMMARY...: put first on the PATH a valgrind that has only cachegrind, and whose
# processes have these counts.
totals_are() {
	if has_pmu; then skip "the PMU's own misses would decide"; fi
	printf 'summary: %s\n' "$@" >summaries
	cat >valgrind <<-'EOF'
		#!/bin/sh
		for word; do
			case $word in --cachegrind-out-file=*) out=${word#*=} ;; esac
		done
		[ -z "$out" ] || split -l 1 summaries "${out%??}"
	EOF
	chmod +x valgrind
	PATH=$PWD:$PATH
}

@test "the misses of a process that runs few of the instructions count too" {
	totals_are 200000000000 '1000000000 0 0 900000000 900000000 900000000'
	estimate -- known-workload arithmetic 16 400
	holds '.rule == "bandwidth"'
}

@test "beside a small parent, the totals can show that misses are few" {
	totals_are 1000000000 30000000
	estimate -- known-workload sqrt-chain 16 10
	holds '.verdict == "compute-bound" and .instructions == 1e9'
}

@test "but not that they are many, as its child counts the parent's again" {
	totals_are '30000000000 0 0 900000000 900000000 900000000' \
		'1000000000 0 0 900000000 900000000 900000000'
	estimate -- known-workload sqrt-chain 16 10
	given_up no-counts
}

@test "totals that lack a process are given up" {
	totals_are 1000000000
	estimate -- sh -c 'known-workload sqrt-chain 16 10; true'
	given_up lost-work
}

@test "so are those of a process that worked before an exec, which valgrind forgets" {
	totals_are 1000000000
	# shellcheck disable=SC2016 # for the inner shell
	estimate -- sh -c 'while [ $((i += 1)) -lt 500000 ]; do :; done; exec known-workload sqrt-chain 16 10'
	given_up lost-work
	contains "$output" "before an exec"
}

@test "a pointer chase is memory-bound, and under the bandwidth roof" {
	estimate -- known-workload chase "$(beyond_caches)" "$(($(beyond_caches) / 65536 + 1))"
	holds '.verdict == "memory-bound" and .shares.memory > 0.5 and
		.roofline.source == "simulated" and .roofline.intensity < 1 and
		.roofline.instructions_per_second < .roofline.roof_instructions_per_second'
}

@test "our hash gets an IPC" {
	estimate --backend library --size 64k --duration 0.1
	holds '.verdict == "compute-bound" and .ipc > 0.5 and .roofline.intensity > 20'
}

@test "a time-limited command is found out, and few misses make a guess of it" {
	estimate -- known-workload timed 16 1
	holds '.estimate_failure == "varies"'
	has_pmu || holds '.rule == "few-misses-alone" and .confidence == "low" and .ipc == null and
		.shares.memory == null'
}

@test "but not if its misses are many, if only of L1" {
	for kib in 128 4096; do
		estimate -- known-workload timed-chase $kib 1
		given_up varies
	done
}

@test "a command that lives in the kernel is not simulated" {
	estimate -- dd if=/dev/zero of=/dev/null bs=1M count=6000
	given_up in-kernel
	[[ $stderr != *valgrind* ]]
}

@test "a sleeper is not simulated" {
	estimate -- sh -c 'echo >>log; sleep 0.3'
	holds '.verdict == "waiting"'
	same "$(wc -l <log)" 1
}

@test "a command that runs other code the second time is found out" {
	estimate -- sh -c '[ -e once ] && exit; : >once; exec known-workload sqrt-chain 16 15'
	given_up other-code
}

@test "so is one that skips most of its work, though the totals of the rest look plausible" {
	truncate -s 10M zeros
	estimate -- sh -c 'if [ -e once ]; then env true; else known-workload chase 128 25; fi
		: >once; exec sha256sum zeros'
	given_up other-code
}

@test "and one that does other work for as long" {
	truncate -s 30M zeros
	estimate -- sh -c '[ -e once ] && exec sha256sum zeros; : >once; exec known-workload chase 128 20'
	given_up other-code
}

@test "a command that fails the second time is not estimated" {
	estimate -- sh -c 'mkdir once && known-workload sqrt-chain 16 15'
	given_up run-failed
}

@test "a file on standard input is read again" {
	echo 15 >steps
	# shellcheck disable=SC2016 # for the inner shell
	estimate -- sh -c 'read -r steps && echo "$steps" >>log && [ ! -e once ] &&
		: >once && known-workload sqrt-chain 16 "$steps"' <steps
	same "$(cat log)" $'15\n15'
}

@test "the time limit ends valgrind" {
	estimate --time-limit 0.1 -- known-workload sqrt-chain 16 15
	given_up timed-out
	contains "$output" --time-limit
}

@test "without valgrind it says so before running anything" {
	run -1 env PATH="$(path_with ascon-prof perf touch)" ascon-prof stat --estimate -- touch ran
	contains "$output" "apt install valgrind"
	[ ! -e ran ]
}
