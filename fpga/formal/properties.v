// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
//
// What the accelerator promises at its pins, to any master that keeps AXI's rules. The solver
// chooses every input in every clock, and the power-on value of every register in the design.

`default_nettype none

// One direction of the bus, between its address handshake and its response.
module direction_properties #(
	parameter MAX_STALL = 64
) (
	input wire clk,
	input wire resetn,
	input wire request,
	input wire accepted,
	input wire never_stalls,	// what is requested does not depend on the core
	input wire response_valid,
	input wire response_ready
);
	reg       checking = 1'b0;	// a reset has been seen
	reg       was_reset = 1'b0;
	reg       was_held = 1'b0;
	reg       owed = 1'b0;		// a request was accepted and its response not yet taken
	reg [6:0] stalled = 7'd0;

	wire held = response_valid && !response_ready;

	always @(posedge clk) begin
		checking <= checking || !resetn;
		was_reset <= !resetn;
		was_held <= resetn && held;
		owed <= resetn && (accepted || (owed && !response_ready));
		// Clocks in which the master itself holds up the last response are its own.
		stalled <= resetn && request && !accepted && !held ? stalled + 7'd1 : 7'd0;
	end

	always @* if (checking) begin
		// One response for each request, in the very next clock, and none without one
		assert (response_valid == owed);
		assert (!(accepted && held));
		assert (!was_held || response_valid);
		assert (!was_reset || !response_valid);

		assert (stalled <= MAX_STALL);
		assert (!(request && never_stalls) || stalled <= 1);
	end
endmodule

module properties #(
	parameter ROUNDS_PER_CLOCK = 2,
	parameter MAX_STALL = 64,
	parameter READS_EXCLUDE_WRITES = 0	// no write is offered while a read waits
) (
	input wire        clk,
	input wire        resetn,
	input wire [11:0] awaddr, araddr,
	input wire [2:0]  awprot, arprot,
	input wire [31:0] wdata,
	input wire [3:0]  wstrb,
	input wire        awvalid, wvalid, bready, arvalid, rready
);
	wire        awready, wready, bvalid, arready, rvalid;
	wire [1:0]  bresp, rresp;
	wire [31:0] rdata;

	ascon_hash_axil #(.ROUNDS_PER_CLOCK(ROUNDS_PER_CLOCK)) dut (
		.s_axi_aclk(clk), .s_axi_aresetn(resetn),
		.s_axi_awaddr(awaddr), .s_axi_awprot(awprot),
		.s_axi_awvalid(awvalid), .s_axi_awready(awready),
		.s_axi_wdata(wdata), .s_axi_wstrb(wstrb),
		.s_axi_wvalid(wvalid), .s_axi_wready(wready),
		.s_axi_bresp(bresp), .s_axi_bvalid(bvalid), .s_axi_bready(bready),
		.s_axi_araddr(araddr), .s_axi_arprot(arprot),
		.s_axi_arvalid(arvalid), .s_axi_arready(arready),
		.s_axi_rdata(rdata), .s_axi_rresp(rresp),
		.s_axi_rvalid(rvalid), .s_axi_rready(rready)
	);

	reg started = 1'b0;

	always @(posedge clk)
		started <= 1'b1;

	// The master: it begins with a reset, and what it offers stays until it is taken.
	always @* begin
		assume (started || !resetn);
		assume (!READS_EXCLUDE_WRITES || !(arvalid && awvalid && wvalid));
	end

	reg        aw_waits = 1'b0, w_waits = 1'b0, ar_waits = 1'b0, r_waits = 1'b0;
	reg [11:0] last_awaddr, last_araddr;
	reg [31:0] last_wdata, last_rdata;
	reg [3:0]  last_wstrb;

	always @(posedge clk) begin
		aw_waits <= resetn && awvalid && !awready;
		w_waits <= resetn && wvalid && !wready;
		ar_waits <= resetn && arvalid && !arready;
		r_waits <= resetn && rvalid && !rready;
		{last_awaddr, last_wdata, last_wstrb} <= {awaddr, wdata, wstrb};
		{last_araddr, last_rdata} <= {araddr, rdata};
	end

	always @* begin
		assume (!aw_waits || (awvalid && awaddr == last_awaddr));
		assume (!w_waits || (wvalid && wdata == last_wdata && wstrb == last_wstrb));
		assume (!ar_waits || (arvalid && araddr == last_araddr));
	end

	// The accelerator
	always @* if (started) begin
		assert ((awvalid && awready) == (wvalid && wready));
		assert (!bvalid || bresp == 2'b00);
		assert (!rvalid || rresp == 2'b00);
		assert (!r_waits || rdata == last_rdata);
		assert (rvalid || rdata == 32'd0);
	end

	direction_properties #(.MAX_STALL(MAX_STALL)) writes (
		.clk(clk), .resetn(resetn),
		.request(awvalid && wvalid),
		.accepted(awvalid && awready && wvalid && wready),
		.never_stalls(awaddr < 12'h040),
		.response_valid(bvalid), .response_ready(bready)
	);

	direction_properties #(.MAX_STALL(MAX_STALL)) reads (
		.clk(clk), .resetn(resetn),
		.request(arvalid),
		.accepted(arvalid && arready),
		.never_stalls(araddr < 12'h040),
		.response_valid(rvalid), .response_ready(rready)
	);
endmodule

`default_nettype wire
