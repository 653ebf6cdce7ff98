# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# shellcheck shell=bash
# What the scripts that run in the guest share.

# shellcheck source=tests/lib/vectors.sh
. ./vectors.sh

before_each() {
	modprobe ascon_hw
}

# Run each function named check_*, in the order of its file, on a fresh module. A check
# ends at the first command that fails, and only then is its trace shown.
run_checks() {
	local check failed=0 status

	while read -r check; do
		SECONDS=0
		(
			set -exo pipefail
			before_each
			dmesg -c >/dev/null
			"$check"
		) >check.log 2>&1 </dev/null
		status=$?
		if [ $status = 0 ]; then
			echo "passed in $SECONDS s: $check"
		else
			echo "FAILED: $check" && tail -n 20 check.log && dmesg | tail -n 10
			failed=1
		fi
		[ ! -d /sys/module/ascon_hw ] || rmmod ascon_hw
	done < <(grep -o '^check_[a-z0-9_]*' "$0")
	[ -e check.log ] && [ $failed = 0 ]
}

# fails COMMAND...: unlike "!", this counts under "set -e".
fails() {
	if "$@"; then return 1; fi
}

# logged PATTERN: the kernel has said this since the check began.
logged() {
	[ "$(dmesg | grep -c "$1")" -gt 0 ]
}

# crypto_field DRIVER FIELD: from /proc/crypto.
crypto_field() {
	awk -F ' *: ' -v driver="$1" -v field="$2" '
		{ entry[$1] = $2 }
		/^$/ && entry["driver"] == driver { print entry[field] }' /proc/crypto
}

# library_digest ALGORITHM FILE
library_digest() {
	asconsum -a "$1" --backend library <"$2" | cut -d ' ' -f 1
}

# same_digest NAME FILE: kcapi-dgst, a client that is not ours, agrees with the library.
same_digest() {
	local got algorithm=ascon-hash

	[[ $1 != ascon-hash256* ]] || algorithm=ascon-hash256
	got=$(kcapi-dgst -c "$1" -i "$2" --hex)
	[ ${#got} = 64 ] && [ "$got" = "$(library_digest $algorithm "$2")" ]
}

# sample BYTES: make the file "sample", the same each time.
sample() {
	head -c "$1" <(seq 1000000) >sample
	[ "$(wc -c <sample)" = "$1" ]
}

modprobe -a algif_hash crypto_user
