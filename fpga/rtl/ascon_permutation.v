// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
//
// ROUNDS consecutive rounds of the Ascon permutation, without registers.

`default_nettype none

module ascon_permutation #(
	parameter ROUNDS = 2
) (
	input  wire [3:0]   round_i,	// the number of the first, from 0 to 11
	input  wire [319:0] state_i,
	output wire [319:0] state_o
);
	// x ^ (x >>> a) ^ (x >>> b)
	function [63:0] diffuse(input [63:0] x, input integer a, input integer b);
		diffuse = x ^ (x >> a | x << (64 - a)) ^ (x >> b | x << (64 - b));
	endfunction

	genvar i;
	generate
		for (i = 0; i < ROUNDS; i = i + 1) begin : stage
			localparam [3:0] OFFSET = i;

			wire [319:0] in, s, out;

			if (i == 0) begin : first
				assign in = state_i;
			end else begin : later
				assign in = stage[i - 1].out;
			end

			ascon_sbox sbox (
				.round_i(round_i + OFFSET),
				.state_i(in),
				.state_o(s)
			);

			assign out = {diffuse(s[256 +: 64], 7, 41),
				      diffuse(s[192 +: 64], 10, 17),
				      diffuse(s[128 +: 64], 1, 6),
				      diffuse(s[64 +: 64], 61, 39),
				      diffuse(s[0 +: 64], 19, 28)};
		end
	endgenerate

	assign state_o = stage[ROUNDS - 1].out;
endmodule

`default_nettype wire
