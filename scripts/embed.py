#!/usr/bin/env python3
"""Write the C file that builds shaders/ and the web page's player into the program.

usage: embed.py ROOT OUTPUT DEPFILE
"""
import hashlib
import re
import sys
from pathlib import Path


def c_bytes(data: bytes) -> str:
    """An array, because C compilers need not accept long string literals."""
    return "(const char *)(const unsigned char[]){" + ",".join(map(str, data + b"\0")) + "}"


def player_script(modules: list[Path]) -> str:
    """One module, since a page is one file. Only main.js does anything, so it comes last."""
    ordered = sorted(modules, key=lambda path: path.name == "main.js")
    text = "\n".join(path.read_text("utf-8") for path in ordered)
    return re.sub(r"^(import |/\*\* @import ).*\n|^export ", "", text, flags=re.MULTILINE)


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
    player = root / "src/web/player"
    modules = sorted(player.glob("*.js"))
    html, style = player / "page.html", player / "page.css"
    for name, text in [
        ("html", html.read_text("utf-8")),
        ("style", style.read_text("utf-8")),
        ("script", player_script(modules)),
    ]:
        lines.append(f"const char *const gim_player_{name} = {c_bytes(text.encode())};\n")
    output.write_text("\n".join(lines))

    # The folders are listed too, so that a new file is noticed.
    inputs = shaders + translator + sorted({path.parent for path in shaders})
    inputs += [player, html, style, *modules]
    escaped = " ".join(str(path).replace(" ", "\\ ") for path in inputs)
    depfile.write_text(f"{output}: {escaped}\n")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
