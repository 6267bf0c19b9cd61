#!/usr/bin/env python3
"""Break public shaders with one ordinary slip each, and count how often the first error is right.

An error is right if it starts on the slip's line. A deleted line that held only a brace has no
number, so the lines of code on either side of it count. A slip that leaves the shader valid is
drawn again."""
import argparse
import collections
import json
import random
import re
import subprocess
import tempfile
from pathlib import Path

GIMBAL = Path(__file__).resolve().parents[2] / "build" / "gimbal"
NOT_CODE = re.compile(r"//[^\n]*|/\*.*?\*/|^[ \t]*#(?:\\\n|[^\n])*", re.S | re.M)
FOREIGN = {"mix": "lerp", "fract": "frac", "vec3": "float3", "vec2": "float2", "mod": "fmod"}
KEY_ROWS = ["qwertyuiop", "asdfghjkl", "zxcvbnm", "1234567890"]


def misspell(name, chance):
    at = chance.randrange(len(name))
    letter = name[at]
    row = next((row for row in KEY_ROWS if letter.lower() in row), "ee")
    place = row.find(letter.lower())
    neighbour = row[place + 1] if place + 1 < len(row) else row[place - 1]
    return chance.choice(
        [
            name[:at] + name[at + 1 :],
            name[:at] + letter + name[at:],
            name[:at] + neighbour + name[at + 1 :],
            name[:at] + letter.swapcase() + name[at + 1 :],
            name[:at] + name[at + 1 : at + 2] + letter + name[at + 2 :],
        ]
    )


# The pattern of the text to change, and what to put in its place. A misspelt name is one of three
# letters or more that is being used, and not declared.
SLIPS = {
    "misspelt name": (r"(?:(?<=[-+*/=(,;{}<>?:])\s*|return\s+)(?P<it>[A-Za-z_]\w{2,})", misspell),
    "missing ;": (r"(?P<it>;)", ""),
    "missing )": (r"(?P<it>\))", ""),
    "missing (": (r"(?P<it>\()", ""),
    "missing }": (r"(?P<it>\})", ""),
    "missing {": (r"(?P<it>\{)", ""),
    "missing ,": (r"(?P<it>,)", " "),
    "missing argument": (r"(?P<it>, *[\w.]+)\)", ""),
    "swapped arguments": (
        r"\w\((?P<it>[\w.]+, *[\w.]+)",
        lambda it, _: ",".join(it.split(",")[::-1]),
    ),
    "another language's word": (rf"\b(?P<it>{'|'.join(FOREIGN)})\b", lambda it, _: FOREIGN[it]),
    "% on floats": (r"[\w)] *(?P<it>/) *[\w(.]", "%"),
    "= for ==": (r"(?P<it>==)", "="),
    "wrong type": (r"\b(?P<it>float|vec[24]) +\w+ *=", "vec3"),
    "wrong swizzle": (r"\w\.(?P<it>xy)\b", "xyz"),
}
WEIGHTS = {"misspelt name": 6, "missing ;": 2}


def first_error(gimbal, folder, source):
    path = Path(folder) / "shader.glsl"
    path.write_text(source, encoding="utf-8")
    result = subprocess.run([gimbal, "check", "--json", path], capture_output=True, check=False)
    errors = json.loads(result.stdout)["files"][0]["diagnostics"]
    return (errors[0] if errors else None), len(errors)


def lone_image_pass(path):
    shader = json.loads(path.read_text(encoding="utf-8"))
    passes = shader.get("Shader", shader)["renderpass"]
    return passes[0]["code"].replace("\r", "") if len(passes) == 1 else ""


def make_slip(source, chance):
    """The kind, the broken source, the lines that count as right, and the text that was changed."""
    (kind,) = chance.choices(list(SLIPS), [WEIGHTS.get(each, 1) for each in SLIPS])
    pattern, change = SLIPS[kind]
    code = NOT_CODE.sub(lambda match: re.sub(r"[^\n]", " ", match[0]), source)
    places = list(re.finditer(pattern, code))
    if not places:
        return None
    start, end = chance.choice(places).span("it")
    text = change if isinstance(change, str) else change(code[start:end], chance)
    first = last = code.count("\n", 0, start) + 1
    if code.split("\n")[first - 1].strip() in ("{", "}"):
        first = code[:start].rstrip().count("\n") + 1
        last = code.count("\n", 0, len(code) - len(code[end:].lstrip())) + 1
    return kind, source[:start] + text + source[end:], range(first, last + 1), code[start:end]


def try_shader(gimbal, folder, source, chance):
    if not source or first_error(gimbal, folder, source)[0]:
        return None
    for _ in range(10):
        slip = make_slip(source, chance)
        error, count = first_error(gimbal, folder, slip[1]) if slip else (None, 0)
        if error:
            return slip, error, count
    return None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of Shadertoy JSON files")
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--gimbal", default=GIMBAL)
    parser.add_argument("--misses", type=Path, help="a folder in which to keep those that fail")
    arguments = parser.parse_args()
    chance = random.Random(arguments.seed)
    paths = sorted(arguments.corpus.glob("*.json"))
    chance.shuffle(paths)
    tried, placed = collections.Counter(), collections.Counter()
    named = alone = 0
    with tempfile.TemporaryDirectory() as folder:
        while tried.total() < arguments.count:
            path = paths.pop()
            outcome = try_shader(arguments.gimbal, folder, lone_image_pass(path), chance)
            if not outcome:
                continue
            (kind, broken, lines, original), error, count = outcome
            is_placed = error.get("line") in lines
            is_named = kind == "misspelt name" and f"mean '{original}'" in error["message"]
            tried[kind] += 1
            placed[kind] += is_placed
            named += is_named
            alone += count == 1
            is_miss = not is_placed or (kind == "misspelt name" and not is_named) or count > 1
            if arguments.misses and is_miss:
                (arguments.misses / f"{path.stem}.glsl").write_text(broken, encoding="utf-8")
                print(
                    path.stem, kind, original, lines[0], count, error.get("line"), error["message"]
                )
    for kind in SLIPS:
        print(f"{kind:26}{placed[kind]:4} of {tried[kind]}")
    print(f"first error at the slip: {placed.total()} of {tried.total()}")
    print(f"right name suggested: {named} of {tried['misspelt name']}")
    print(f"exactly one error: {alone} of {tried.total()}")


if __name__ == "__main__":
    main()
