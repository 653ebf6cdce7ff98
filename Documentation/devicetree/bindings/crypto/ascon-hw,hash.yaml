# SPDX-License-Identifier: (GPL-2.0-only OR BSD-2-Clause)
%YAML 1.2
---
$id: http://devicetree.org/schemas/crypto/ascon-hw,hash.yaml#
$schema: http://devicetree.org/meta-schemas/core.yaml#

title: Ascon hash accelerator

maintainers:
  - The ascon-hw project <ascon-hw@example.invalid>

description:
  A soft core for FPGAs that absorbs whole blocks into an Ascon state, in the
  byte order of either Ascon-Hash v1.2 or NIST SP 800-232. It is an AXI4-Lite
  peripheral with no interrupt and no DMA. Its version and the number of rounds
  it does in a clock can be read from its registers.

properties:
  compatible:
    const: ascon-hw,hash-1.0

  reg:
    items:
      - description: 4 KiB of registers

  clocks:
    items:
      - description: The AXI clock, which also runs the core

required:
  - compatible
  - reg
  - clocks

additionalProperties: false

examples:
  - |
    crypto@43c00000 {
        compatible = "ascon-hw,hash-1.0";
        reg = <0x43c00000 0x1000>;
        clocks = <&clkc 15>;
    };
