# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# shellcheck shell=bash
# In the guest: what users meet on a kernel from 7.3 on.

# shellcheck source=tests/kernel/guest/checks.sh
. guest/checks.sh

offloaded=/sys/bus/platform/drivers/ascon_hw/c000000.crypto/bytes_offloaded
restriction=crypto.af_alg_restrict
default=$(sysctl -n $restriction)
sample $((16 * 4096))

# refused BACKEND TEXT...: asconsum fails, prints no digest, and says each of these.
refused() {
	local text

	fails asconsum --backend "$1" sample >digest 2>message
	[ ! -s digest ]
	for text in "${@:2}"; do
		grep -F "$text" message
	done
}

hashes_on() {
	[ "$(asconsum --backend "$1" sample)" = "$(library_digest ascon-hash256 sample)  sample" ]
}

check_af_alg_refuses_our_name_by_default() {
	[ "$default" = 1 ]
	sysctl -w $restriction=1
	[ "$(crypto_field ascon-hash256-cpu name)" = ascon-hash256 ]
	fails kcapi-dgst -c ascon-hash256 -i sample --hex
	refused kernel "sysctl -w $restriction=0" "reopening all of AF_ALG to every local user"
	[ "$(sysctl -n $restriction)" = 1 ]
	hashes_on auto
}

check_af_alg_turned_off_gets_the_same_advice() {
	sysctl -w $restriction=2
	refused kernel "$restriction is 2"
}

check_the_sysctl_lets_the_cpu_driver_through() {
	sysctl -w $restriction=0
	same_digest ascon-hash sample
	same_digest ascon-hash256 sample
	hashes_on kernel
}

check_the_device_drivers_are_hidden() {
	sysctl -w $restriction=0
	[ "$(crypto_field ascon-hash256-fpga name)" = ascon-hash256 ]
	fails kcapi-dgst -c ascon-hash256-fpga -i sample --hex
	fails kcapi-dgst -c ascon-hash256-hybrid -i sample --hex
	refused fpga af_alg_offload=1
	same_digest ascon-hash256 sample
	[ "$(<$offloaded)" = 0 ]
}

check_af_alg_offload_shows_them() {
	sysctl -w $restriction=0
	rmmod ascon_hw
	modprobe ascon_hw af_alg_offload=1
	hashes_on fpga
	[ "$(<$offloaded)" = 65536 ]
	same_digest ascon-hash256 sample
	[ "$(<$offloaded)" = 131072 ]
}

check_dm_verity_uses_the_device_regardless() {
	sysctl -w $restriction=2
	modprobe -a loop dm-verity
	cp sample data
	ascon-verity --data-device /dev/loop0 --hash-device /dev/loop1 data hashes >table
	losetup /dev/loop0 data
	losetup /dev/loop1 hashes
	dmsetup create volume --readonly table
	trap 'dmsetup remove --retry volume' EXIT
	dmsetup mknodes volume
	cmp /dev/mapper/volume sample
	[ "$(<$offloaded)" -ge 65000 ]

	printf '\377\0' | dd of=/dev/loop0 bs=1 seek=5000 conv=notrunc,fsync
	fails dd if=/dev/mapper/volume of=block bs=4096 skip=1 count=1 iflag=direct
}

uname -r
run_checks
