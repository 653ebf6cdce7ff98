# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# shellcheck shell=bash
#
# The machine that QEMU emulates, and its device tree. These work in the run's own directory.

# cache_properties PREFIX BYTES WAYS
cache_properties() {
	echo "$1-size = <$2>; $1-line-size = <64>; $1-sets = <$(($2 / $3 / 64))>;"
}

# The data caches are those of plugin/timing.c.
describe_caches() {
	local cpu

	echo "/ { l2: l2-cache { compatible = \"cache\"; cache-unified; cache-level = <2>;"
	echo "$(cache_properties cache $((1 << 20)) 16) }; };"
	for ((cpu = 0; cpu < smp; cpu++)); do
		echo "&{/cpus/cpu@$cpu} { next-level-cache = <&l2>;"
		cache_properties d-cache $((32 << 10)) 4
		echo "$(cache_properties i-cache $((32 << 10)) 2) };"
	done
}

describe_devices() {
	local index

	echo '/ {'
	cat "$ROOT/dts/virtual-board.dtsi"
	echo '};'
	echo "&fabric_clk { clock-frequency = <$clock_hz>; };"
	for index in 0 1; do
		[[ $design == dma ]] || echo "&ascon$index { compatible = \"ascon-hw,hash-1.0\";" \
			'/delete-property/ interrupts; };'
		[[ $port == plain ]] || echo "&ascon$index { dma-coherent; };"
	done
	for ((index = devices - unlisted; index < 2; index++)); do
		echo "/delete-node/ &ascon$index;"
	done
}

# Writes board.dtb: QEMU's own tree, and what the board adds.
build_device_tree() {
	"${MACHINE[@]}" -machine dumpdtb=virt.dtb 2>qemu.log ||
		die "QEMU does not start: $(<qemu.log)"
	{
		dtc -q -I dtb -O dts virt.dtb
		describe_caches
		describe_devices
		# QEMU wires up a 32-bit CPU's PMU, but does not say so.
		[[ $arch != armhf ]] ||
			echo '/ { pmu { compatible = "arm,cortex-a15-pmu";' \
				"interrupts = <1 7 $(((((1 << smp) - 1) << 8) | 4))>; }; };"
		((pmu)) || echo '/ { /delete-node/ pmu; };'
	} | dtc -q -@ -I dts -O dtb -o board.dtb
}

describe_arm_board() {
	local plugin=./plugin.so,model=./model.so,devices=$devices,bus-ns=$bus_ns,clock-hz=$clock_hz

	MACHINE=("$QEMU/qemu-system-aarch64" "${MACHINE[@]}")
	case $arch in
	arm64) MACHINE+=(-machine virt -cpu cortex-a53) ;;
	armhf) MACHINE+=(-machine 'virt,highmem=off' -cpu cortex-a15) ;;
	esac
	build_device_tree

	[[ $port != coherent ]] || plugin+=,coherent=1
	MACHINE+=(-dtb board.dtb -plugin "$plugin,fault=$fault,timed=$timed")
	CMDLINE=(console=ttyAMA0)
}

# Debian's own QEMU, only for the module's x86 code. Its "max" CPU has BMI2 on any host.
describe_pc() {
	MACHINE=(qemu-system-x86_64 "${MACHINE[@]}" -machine microvm -cpu max)
	# The kernel cannot measure its clocks on a busy host, and nothing here needs them exact.
	CMDLINE=(console=ttyS0 reboot=triple tsc_early_khz=3000000 tsc=reliable no_timer_check)
}

# Sets MACHINE, the command that emulates it, and CMDLINE, what its kernel must be told.
describe_machine() {
	MACHINE=(-nodefaults -no-user-config -display none -nic none -m "${memory}G" -smp "$smp")
	if [[ $arch == amd64 ]]; then
		describe_pc
	else
		describe_arm_board
	fi
}

# boot pipe|terminal: run the machine until its command ends. The status is board-link's.
boot() {
	local timing=(-accel 'tcg,thread=multi') label=untimed
	local cmdline=("${CMDLINE[@]}" loglevel=7 nokaslr panic=-1 panic_on_warn=1 oops=panic)

	# These slow the boot, and do nothing that the board uses.
	cmdline+=('initcall_blacklist=jent_mod_init,load_system_certificate_list,init_encrypted')
	# The built-in algorithms' self-tests would run on into the command, and take half its CPU.
	cmdline+=(cryptomgr.notests=1)
	# The debug kernel would set up, and search for leaks, 65,536 records of DMA mappings.
	cmdline+=(dma_debug_entries=2048)
	if ((timed)); then
		timing=(-icount 'shift=0,sleep=on') label=modelled
	else
		# The guest's clock is then the host's, and a busy host would look like a lock-up.
		cmdline+=(nosoftlockup rcupdate.rcu_cpu_stall_suppress=1)
	fi

	: >kernel.log
	./board-link "$1" "$silence" "$timeout" "${MACHINE[@]}" "${timing[@]}" -no-reboot \
		-kernel "$KERNEL/image" -initrd initrd \
		-append "${cmdline[*]} ascon_board=$label" -serial file:kernel.log \
		-device virtio-serial-device,max_ports=2 -chardev socket,id=link,fd=3 \
		-device virtserialport,chardev=link <&0 &
	wait $!
}
