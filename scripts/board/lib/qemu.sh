# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# shellcheck shell=bash
#
# A minimal QEMU from Debian's source package, with qemu/plugin-bus.c added.

build_qemu() {
	local new=$1

	# QEMU's configure needs Debian's Python and meson, not others that come first on the PATH.
	export PATH=/usr/bin:/bin
	apt_open source
	apt_get source --download-only qemu
	dpkg-source --no-check -x qemu_*.dsc source
	cd source

	cp "$BOARD"/qemu/plugin-bus.[ch] hw/misc
	echo "softmmu_ss.add(files('plugin-bus.c'))" >>hw/misc/meson.build
	# Only the virt machine is used, but it does not link without the next five.
	printf 'CONFIG_%s=y\n' ARM_VIRT ZYNQ ARM_V7M ARM_GICV3_TCG SEMIHOSTING \
		ARM_COMPATIBLE_SEMIHOSTING VIRTIO_SERIAL >configs/devices/aarch64-softmmu/board.mak
	./configure --target-list=aarch64-softmmu --without-default-features \
		--without-default-devices --with-devices-aarch64=board --with-git-submodules=ignore \
		--enable-fdt=system --enable-tcg --enable-plugins --disable-debug-info \
		--disable-werror --disable-install-blobs --disable-docs --disable-tools \
		'--extra-ldflags=-Wl,--export-dynamic-symbol=plugin_bus_*'
	ninja -C build -j "$JOBS" qemu-system-aarch64
	cp build/qemu-system-aarch64 include/qemu/qemu-plugin.h "$new"
}

# Sets QEMU, the directory of the program and of the header for its plugins.
need_qemu() {
	QEMU=$CACHE/qemu-$(key build_qemu "$BOARD"/qemu/plugin-bus.[ch])
	cached "$QEMU" "building QEMU (once, about 4 minutes)" build_qemu
}
