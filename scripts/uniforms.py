#!/usr/bin/env python3
"""Write the table of host uniforms in docs/shaders.md, from what gimbal says that it feeds."""

import argparse
import json
import re
import subprocess
import sys
from pathlib import Path

PAGE = Path(__file__).resolve().parent.parent / "docs" / "shaders.md"
ROWS = re.compile(r"(?<=\| Name \| Type \| From \| Value \|\n\|---\|---\|---\|---\|\n)(\|.*\n)*")


def table(gimbal: str) -> str:
    report = json.loads(subprocess.check_output([gimbal, "info", "--json"]))
    rows = ""
    for uniform in report["uniforms"]:
        mark = " *" if uniform["needs_declaration"] else ""
        cells = [f"`{uniform['name']}`{mark}", f"`{uniform['type']}`"]
        rows += f"| {' | '.join([*cells, uniform['hosts'], uniform['meaning']])} |\n"
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gimbal", help="the program to ask")
    parser.add_argument("--check", action="store_true", help="fail if the table is out of date")
    arguments = parser.parse_args()
    old = PAGE.read_text(encoding="utf-8")
    new, count = ROWS.subn(lambda _: table(arguments.gimbal), old)
    if count != 1:
        sys.exit(f"{PAGE} should have one table of uniforms, and has {count}")
    if not arguments.check:
        PAGE.write_text(new, encoding="utf-8")
    elif new != old:
        sys.exit(f"{PAGE} is out of date: run scripts/uniforms.py build/gimbal")


if __name__ == "__main__":
    main()
