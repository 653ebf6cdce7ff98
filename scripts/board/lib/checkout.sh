# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# shellcheck shell=bash
#
# What the board builds from this checkout. All of it goes under build/board.

BUILD=$ROOT/build/board

make_programs() {
	local make=(make -C "$ROOT" -j "$JOBS")

	"${make[@]}" O=build/board/host "QEMU=$QEMU" board-host
	((!devices)) || "${make[@]}" O=build/board/host model
	"${make[@]}" "O=build/board/$arch" "CC=$TRIPLET-gcc --sysroot=build/board/$arch/sysroot" \
		all guest-programs board-guest
}

build_programs() {
	local started=$BUILD/unfinished

	# A compiler that was killed can leave half a file, which make would take for a whole one.
	[[ ! -e $started ]] || find "$BUILD"/{host,arm64,armhf} -type f -newer "$started" -delete || true
	mkdir -p "$BUILD/$arch"
	ln -sfn "$SYSROOT" "$BUILD/$arch/sysroot"
	touch "$started"
	(set -e && make_programs) &
	local status=0
	wait $! || status=$?
	((status >= 128)) || rm "$started"
	return "$status"
}

# Kbuild writes beside its sources, so it gets a copy of them.
build_module() {
	cp "$ROOT/Kbuild" .
	(cd "$ROOT" && module_sources | xargs -0 cp --parents -t "$OLDPWD")
	make -C "$KERNEL/kdir" -j "$JOBS" "M=$PWD" modules
	cp ./*.ko "$1"
}

module_sources() {
	find kernel '(' -name '*.[chS]' -o -name '*.mk' -o -name '*.dtso' ')' ! -name '*.mod.c' -print0 |
		sort -z
}

# Sets OUR_MODULES, the directory of what Kbuild makes for $KERNEL.
need_our_modules() {
	local prefix=$BUILD/module-$kernel-$arch sources

	sources=$(cd "$ROOT" && module_sources | xargs -0 sha256sum Kbuild)
	OUR_MODULES=$prefix-$(key "$KERNEL" "$sources")
	[[ -d $OUR_MODULES ]] || rm -rf "$prefix"-*
	cached "$OUR_MODULES" "building the module for Linux $kernel on $arch" build_module
}

# install_checkout DIR: bring this checkout's part of the board up to date, and copy it to DIR,
# the guest's files to DIR/guest. A later build then cannot disturb the run.
install_checkout() (
	local guest=$1/guest built=$BUILD/$arch release=("$MODULES"/*) file

	lock "$BUILD/lock" "building in this checkout"
	step "building the tools for $arch" "$BUILD/make.log" build_programs

	cp "$BUILD"/host/{board-link,plugin.so} "$1"
	((!devices)) || cp "$BUILD/host/sim/ascon_model.so" "$1/model.so"

	merged_usr "$guest"
	mkdir -p "$guest/usr/local/bin"
	cp "$BOARD/guest/init" "$guest"
	cp -a "$built"/{bin,guest}/* "$ROOT"/scripts/bench-* "$guest/usr/local/bin"
	for file in "$built"/lib/*.so*; do
		cp -a "$file" "$guest/usr/lib"
	done

	cp -r "$MODULES" "$guest/usr/lib/modules"
	if [[ -f $ROOT/Kbuild ]]; then
		need_our_modules
		install -D -m 644 -t "$guest/lib/modules/${release##*/}/extra" "$OUR_MODULES"/*.ko
	fi
	depmod -b "$guest" "${release##*/}"
)
