#!/usr/bin/env python3
"""Write the C file that builds shaders/ into the program.

usage: embed.py ROOT OUTPUT DEPFILE
"""
import hashlib
import sys
from pathlib import Path


def c_bytes(data: bytes) -> str:
    """An array, because C compilers need not accept long string literals."""
    return "(const char *)(const unsigned char[]){" + ",".join(map(str, data + b"\0")) + "}"


def main(root: Path, output: Path, depfile: Path) -> None:
    shaders = sorted((root / "shaders").rglob("*.glsl"))
    translator = sorted((root / "src/compile").rglob("*.[ch]"))
    translator += sorted((root / "third_party").glob("glslang_bridge.*"))
    translator += [root / "src/base/value.c", root / "src/render/tuning.c"]
    translator += sorted((root / "shaders/host").rglob("*.glsl"))
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in translator)).hexdigest()

    lines = ['#include "base/embedded.h"', f'const char gim_translator_id[] = "{digest}";']
    lines.append("const gim_embedded_file gim_embedded_files[] = {")
    for path in shaders:
        name = path.relative_to(root / "shaders").as_posix()
        lines.append(f'    {{"{name}", {c_bytes(path.read_bytes())}}},')
    lines.append("    {0},\n};\n")
    output.write_text("\n".join(lines))

    # The folders are listed too, so that a new file is noticed.
    inputs = shaders + translator + sorted({path.parent for path in shaders})
    escaped = " ".join(str(path).replace(" ", "\\ ") for path in inputs)
    depfile.write_text(f"{output}: {escaped}\n")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
