#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""Run asconsum and sha256sum alike, and compare output, messages and exit status.

usage: differential.py options|names|lists|random-names|random-lists

It works in the current directory. In a case, @ stands for the digest of "data", which
every file holds, ^ for the same in upper case, and TAG for the label of --tag.
"""

import itertools
import os
import random
import subprocess
import sys
from dataclasses import dataclass
from typing import Callable, Iterator

TAGS = {"sha256sum": b"SHA256", "asconsum": b"ASCON-HASH256"}
WRONG = b"0" * 64
NAMES = [
    b"a", b"a b", b" a", b"a ", b"*a", b"back\\slash", b"new\nline", b"cr\rcr", b"end\r",
    b"all\\\n\r", b"tab\t", b"it's", b"it's $5", b'q"', b"p(a)r) = s", b"co:lon", b"#a", b"a#",
    b"~", b"{", b"{a}", b"--tag", "naïve".encode(), b"\xff\xfe", b"\x1b[2J", b"%s%n", b"x" * 255,
]
LINES = [
    b"@  a", b"@ *a", b"@ a", b"@\ta", b"@\t a", b"@   a", b"@ **a", b"  @  a", b"\t@  a",
    b"^  a", b"@  a\r", b"@  a ", b"@  missing", b"@  dir", b"@  a/b", b"@  -", b"@", b"@ ",
    b"@  ", b"@0  a", b"0@  a", b"@a", b"g" * 64 + b"  a", WRONG + b"  a", WRONG[1:] + b"  a",
    b"", b"\r", b"#@  a", b" #", b"junk", b"\\@  a", b"\\@  new\\nline", b"\\@  cr\\rcr",
    b"\\@  back\\\\slash", b"@  back\\slash", b"\\@  back\\slash", b"\\@  a\\", b"\\ @  a",
    b"\\@  all\\\\\\n\\r", b"\\@  missing\\n", b"TAG (a) = @", b"TAG(a)= @", b"TAG (a)=^",
    b"TAG  (a) = @", b"TAG (a) @", b"TAG (a = @", b"TAG () = @", b"TAG (a) = @0", b"TAG (a) =",
    b"TAG (a) = " + WRONG, b"TAG (p(a)r) = s) = @", b"\\TAG (new\\nline) = @", b"TAG",
    b" TAG (a)\t=\t@", b"MD5 (a) = @", b"TAG (-) = @", b"@  " + b"y" * 5000,
]
CHECK_OPTIONS = [b"--quiet", b"--status", b"--strict", b"--ignore-missing", b"-w"]


@dataclass
class Case:
    args: list[bytes]
    listing: bytes = b"@  a\n"  # the file "list"
    stdin: str = "a"
    locale: str = "C.UTF-8"


def options() -> Iterator[Case]:
    flags = [b"-b", b"-t", b"--tag", b"-z", b"-c"] + CHECK_OPTIONS
    for pair in itertools.product(flags, repeat=2):
        yield Case([*pair, b"list" if b"-c" in pair else b"a"])
    for pair in itertools.permutations(CHECK_OPTIONS, 2):
        yield Case([b"-c", *pair, b"list"], b"@  a\njunk\n@  missing\n" + WRONG + b"  a\n")
    for args in (b"", b"-", b"- -", b"a - a", b"a --tag", b"-- --tag", b"-bz a", b"--binary a",
                 b"--text a", b"--zero a", b"--check --warn list", b"--ta a", b"--nonsense",
                 b"-Q", b"--tag=1", b"dir a", b"missing a", b"a/b", b"/dev/null", b"loop",
                 b"-c missing list", b"-c dir list", b"-c /dev/null", b"-c list list"):
        yield Case(args.split())
    for args in (b"-c", b"-c -", b"-c - -", b"-cw"):
        yield Case(args.split(), b"@  a\n@  -\n", stdin="list")
    yield Case([b""])


def names() -> Iterator[Case]:
    for flags in ([], [b"-b"], [b"--tag"], [b"-z"], [b"--tag", b"-z"]):
        yield Case([*flags, b"--", *NAMES])
    for locale in ("C", "C.UTF-8"):
        yield Case([b"--", *(name + b"/" for name in NAMES)], locale=locale)
    for flags in ([], [b"--tag"]):
        made = subprocess.check_output([b"sha256sum", *flags, b"--", *NAMES])
        yield Case([b"-c", b"list"], Tool("sha256sum").neutral(made))


def lists() -> Iterator[Case]:
    for line in LINES:
        yield Case([b"-cw", b"list"], line)
    for flag in CHECK_OPTIONS:
        for text in (b"", b"junk\n", b"@  missing\n", b"@  a\njunk\n", b"\n".join(LINES)):
            yield Case([b"-c", flag, b"list"], text)


def random_names() -> Iterator[Case]:
    rng = random.Random(1)
    # coreutils 9.1 garbles a name that has both an apostrophe and a final control character.
    alphabet = [bytes([c]) for c in range(1, 128) if c != ord("/")]
    alphabet += [b"\x80", "é".encode()] + [b"'", b"a"] * 20
    words = [b"".join(rng.choices(alphabet, k=rng.randint(1, 4))) for _ in range(3000)]
    for locale in ("C", "C.UTF-8"):
        yield Case([b"--", *(w + b"z" if b"'" in w else w for w in words)], locale=locale)


def random_lists() -> Iterator[Case]:
    rng = random.Random(2)
    for _ in range(80):
        flags = rng.sample(CHECK_OPTIONS, rng.randint(0, 3))
        yield Case([b"-c", *flags, b"list"], b"\n".join(rng.choices(LINES, k=rng.randint(1, 6))))


class Tool:
    def __init__(self, program: str) -> None:
        self.program = program
        self.digest = subprocess.check_output([program], input=b"data")[:64]
        self.empty = subprocess.check_output([program], input=b"")[:64]

    def neutral(self, text: bytes) -> bytes:
        return (text.replace(self.digest, b"@").replace(self.empty, b"EMPTY")
                .replace(TAGS[self.program], b"TAG").replace(self.program.encode(), b"PROGRAM"))

    def run(self, case: Case) -> tuple[int, list[bytes], list[bytes]]:
        with open("list", "wb") as listing:
            listing.write(case.listing.replace(b"TAG", TAGS[self.program])
                          .replace(b"@", self.digest).replace(b"^", self.digest.upper()))
        with open(case.stdin, "rb") as stdin:
            done = subprocess.run([self.program.encode(), *case.args], stdin=stdin, timeout=60,
                                  capture_output=True, env={**os.environ, "LC_ALL": case.locale})
        return (done.returncode, self.neutral(done.stdout).split(b"\n"),
                self.neutral(done.stderr).split(b"\n"))


def main() -> int:
    suites: dict[str, Callable[[], Iterator[Case]]] = {
        "options": options, "names": names, "lists": lists,
        "random-names": random_names, "random-lists": random_lists,
    }
    for name in NAMES:
        with open(name, "wb") as file:
            file.write(b"data")
    os.mkdir("dir")
    os.symlink("loop", "loop")

    theirs, ours = Tool("sha256sum"), Tool("asconsum")
    cases = list(suites[sys.argv[1]]())
    failures = 0
    for case in cases:
        expected, got = theirs.run(case), ours.run(case)
        if got != expected:
            failures += 1
            print(f"{case!r:.300}: status {got[0]}, expected {expected[0]}")
            pairs = itertools.zip_longest(expected[1] + expected[2], got[1] + got[2])
            for want, have in [pair for pair in pairs if pair[0] != pair[1]][:5]:
                print(f"  expected {want!r:.200}\n       got {have!r:.200}")
    print(f"{failures} of {len(cases)} cases differ")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
