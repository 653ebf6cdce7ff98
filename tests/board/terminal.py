# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Type at the board's shell through a pseudo-terminal. The arguments start the board."""

import os
import pty
import select
import sys
import termios

PATIENCE_SECONDS = 600


def expect(terminal: int, text: bytes) -> None:
    seen = b""
    while text not in seen:
        if not select.select([terminal], [], [], PATIENCE_SECONDS)[0]:
            sys.exit(f"waited for {text!r}, but saw {seen!r}")
        seen += os.read(terminal, 4096)


def main() -> None:
    pid, terminal = pty.fork()
    if pid == 0:
        termios.tcsetwinsize(0, (31, 97))
        os.execv(sys.argv[1], sys.argv[1:])
    before = termios.tcgetattr(terminal)

    expect(terminal, b"/job # ")
    os.write(terminal, b"stty size\r")
    expect(terminal, b"31 97")
    os.write(terminal, b"sh -c 'echo $((6 * 7))up; exec sleep 9999'\r")
    expect(terminal, b"42up")
    os.write(terminal, b"\x03")
    expect(terminal, b"/job # ")
    os.write(terminal, b"exit 7\r")

    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    assert status == 7, f"the status is {status}"
    assert termios.tcgetattr(terminal) == before, "the terminal's settings changed"


if __name__ == "__main__":
    main()
