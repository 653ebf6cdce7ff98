// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Verilator makes one C++ class for each number of rounds a clock. This hides them behind rtl.h. */
#include "rtl.h"

#include "Vascon1.h"
#include "Vascon1___024root.h"
#include "Vascon2.h"
#include "Vascon2___024root.h"
#include "Vascon3.h"
#include "Vascon3___024root.h"
#include "Vascon4.h"
#include "Vascon4___024root.h"

namespace
{

struct design : rtl {
	design() : rtl()
	{
		context.threads(1);
		context.randReset(2);
		context.randSeed(1);
	}
	virtual ~design() = default;
	virtual void tick() = 0;

	VerilatedContext context;
};

template <class Top> struct variant final : design {
	variant() : top(&context)
	{
		state = top.rootp->ascon_hash_axil__DOT__core__DOT__state_q.data();
		round = &top.rootp->ascon_hash_axil__DOT__core__DOT__round_q;
		block = &top.rootp->ascon_hash_axil__DOT__core__DOT__block_q;
		busy = &top.rootp->ascon_hash_axil__DOT__core__DOT__busy_o;
	}

	void tick() override
	{
		top.s_axi_aresetn = !in.reset;
		top.s_axi_awaddr = in.awaddr & 0xfff;
		top.s_axi_awvalid = in.awvalid;
		top.s_axi_wdata = in.wdata;
		top.s_axi_wstrb = in.wstrb & 0xf;
		top.s_axi_wvalid = in.wvalid;
		top.s_axi_bready = in.bready;
		top.s_axi_araddr = in.araddr & 0xfff;
		top.s_axi_arvalid = in.arvalid;
		top.s_axi_rready = in.rready;

		top.s_axi_aclk = 0;
		top.eval();
		top.s_axi_aclk = 1;
		top.eval();
		clocks++;

		out.awready = top.s_axi_awready;
		out.wready = top.s_axi_wready;
		out.bresp = top.s_axi_bresp;
		out.bvalid = top.s_axi_bvalid;
		out.arready = top.s_axi_arready;
		out.rdata = top.s_axi_rdata;
		out.rresp = top.s_axi_rresp;
		out.rvalid = top.s_axi_rvalid;
	}

	Top top;
};

} // namespace

struct rtl *rtl_new(unsigned int rounds_per_clock)
{
	switch (rounds_per_clock) {
	case 1:
		return new variant<Vascon1>;
	case 2:
		return new variant<Vascon2>;
	case 3:
		return new variant<Vascon3>;
	case 4:
		return new variant<Vascon4>;
	default:
		return nullptr;
	}
}

void rtl_free(struct rtl *rtl)
{
	auto *self = static_cast<design *>(rtl);

	/* A model unregisters its scopes from the thread's context, which may be another's. */
	Verilated::threadContextp(&self->context);
	delete self;
}

void rtl_tick(struct rtl *rtl)
{
	static_cast<design *>(rtl)->tick();
}
