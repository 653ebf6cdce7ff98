// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
//
// The handshakes of one AXI4-Lite direction, read or write, with a limit on stalls.
//
// A request is judged in one clock, accepted in the next and answered from the one after. Every
// request is answered: one that is bad, or has stalled for too long, is accepted but not served.

`default_nettype none

module ascon_handshake (
	input  wire clk_i,
	input  wire reset_i,

	input  wire request_valid_i,
	output wire request_ready_o,
	output wire response_valid_o,
	input  wire response_ready_i,

	input  wire bad_i,		// the request can never be served
	input  wire stall_i,		// it cannot be served in the next clock
	input  wire impatient_i,	// refuse rather than stall
	output wire serve_o,		// with request_ready_o comes exactly one of these two
	output wire refuse_o
);
	reg       ready_q;
	reg       serve_q;
	reg       response_q;
	reg [5:0] stalled_q;

	wire response_held = response_q && !response_ready_i;
	wire pending = request_valid_i && !ready_q && !response_held;
	wire timeout = &stalled_q;
	wire ready_d = pending && (bad_i || !stall_i || impatient_i || timeout);
	wire serve_d = pending && !bad_i && !stall_i;

	always @(posedge clk_i) begin
		if (reset_i) begin
			ready_q <= 1'b0;
			serve_q <= 1'b0;
			response_q <= 1'b0;
			stalled_q <= 6'd0;
		end else begin
			ready_q <= ready_d;
			serve_q <= serve_d;
			response_q <= ready_q || response_held;
			stalled_q <= pending ? stalled_q + 6'd1 : 6'd0;
		end
	end

	assign request_ready_o = ready_q;
	assign response_valid_o = response_q;
	assign serve_o = serve_q;
	assign refuse_o = ready_q && !serve_q;
endmodule

`default_nettype wire
