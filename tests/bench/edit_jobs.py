"""The jobs that edit other people's shaders, which are drawn at random from a folder."""
import json
import os
import queue
import random
import re
import statistics
import time
from pathlib import Path
from unittest import mock

import screen
from measuring import Figure, Job, milliseconds_since
from support import write

SMALL_WINDOW = (320, 180)
MIN_LINES = 100
NUMBER_EDITS = 3
# Matches comments and names too, so that the digits in those are passed over.
TOKEN = re.compile(
    r"//.*|/\*(?s:.*?)\*/|[A-Za-z_]\w*|0[xX]\w+|(?P<number>(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)"
)
# A change of this function is a change of code that no compiler can drop.
WRAPPED = """#define mainImage inner_image
{code}
#undef mainImage
void mainImage(out vec4 o, vec2 p) {{ inner_image(o, p); o.x += 1e-9 * {function}(p.x); }}
"""


def find_passes(value):
    """The objects that have code, anywhere in a Shadertoy document."""
    if isinstance(value, dict) and "code" in value:
        return [value]
    if isinstance(value, dict):
        value = list(value.values())
    return [each for part in value for each in find_passes(part)] if isinstance(value, list) else []


class Shader:
    """A GLSL file or a Shadertoy document, which can be edited and saved."""

    def __init__(self, path):
        self.path = "live" + path.suffix
        text = path.read_text(errors="replace")
        is_json = path.suffix == ".json"
        self.document = json.loads(text) if is_json else {"code": text, "type": "image"}
        self.passes = find_passes(self.document)
        self.lines = sum(len(each["code"].splitlines()) for each in self.passes)
        self.function = "sin"

    def text(self):
        document = json.loads(json.dumps(self.document))
        for each in find_passes(document):
            if each.get("type") == "image":
                each["code"] = WRAPPED.format(code=each["code"], function=self.function)
        return json.dumps(document) if self.path.endswith(".json") else document["code"]

    def change_a_number(self, rng):
        """Any number outside a comment, in any pass. Returns a function that undoes the change."""
        numbers = [
            (each, match)
            for each in self.passes
            for match in TOKEN.finditer(each["code"])
            if match["number"]
        ]
        each, match = rng.choice(numbers)
        old, code = match["number"], each["code"]
        new = str(int(old) + 1) if old.isdigit() else f"{float(old) * 1.01 + 0.001:.6e}"
        each["code"] = code[: match.start()] + new + code[match.end() :]
        return lambda: each.update(code=code)


def save(view, shader):
    """The window's report, with the milliseconds from the save until its pixels were shown."""
    temporary = write("live.tmp", shader.text())
    start = time.perf_counter()
    os.replace(temporary, shader.path)
    return {**view.next("reload"), "ms": milliseconds_since(start)}


def await_adjustable(view, seconds):
    deadline = time.monotonic() + seconds
    try:
        while event := view.events.get(timeout=max(deadline - time.monotonic(), 0)):
            if event["event"] == "adjustable":
                return
    except queue.Empty:
        return


def time_edits(view, shader, rng):
    """The report of a code edit, and those of the number edits. None if it does not load."""
    if not view.first["ok"]:
        return None
    # The first edit is the first use of a context, which no later one is.
    for shader.function in ("cos", "sqrt"):
        code = save(view, shader)
    # A build with no adjustable programs gets as long as they usually take.
    await_adjustable(view, 10 if "compiled" in code else 1)
    numbers = []
    for _ in range(4 * NUMBER_EDITS):
        undo = shader.change_a_number(rng)
        time.sleep(0.05)
        report = save(view, shader)
        if report["ok"]:
            numbers.append(report)
        else:
            undo()
        if len(numbers) == NUMBER_EDITS:
            return code, numbers
    return None


def edit_in_window(build, shader, rng):
    write(shader.path, shader.text())
    with mock.patch.object(screen, "GIMBAL", build.path):
        view = screen.Window(
            os.environ["DISPLAY"],
            *(shader.path, "--mute"),
            size=SMALL_WINDOW,
            env=build.cache_variables(cold=True),
        )
    try:
        view.first = view.next("reload")
        return time_edits(view, shader, rng)
    finally:
        view.close()


def shuffled(folder):
    files = sorted(Path(folder).iterdir())
    random.Random(1).shuffle(files)
    return files


def percent(flags):
    return 100 * statistics.mean(flags)


def numbers(options):
    def measure(build):
        results = []
        for path in shuffled(options.corpus):
            shader = Shader(path)
            if shader.lines <= MIN_LINES:
                continue
            if result := edit_in_window(build, shader, random.Random(path.name)):
                results.append(result)
            if len(results) == (10 if options.quick else 30):
                break
        code_ms = statistics.geometric_mean(code["ms"] for code, _ in results)
        edits = [edit for _, edits in results for edit in edits]
        number_ms = statistics.geometric_mean(edit["ms"] for edit in edits)
        at_once = percent(not edit.get("compiled", True) for edit in edits)
        return [
            Figure(len(results), "shaders", "measured"),
            Figure(code_ms, "ms", "code changed"),
            Figure(number_ms, "ms", "a number changed"),
            Figure(code_ms / number_ms, "x", "sooner for a number"),
            Figure(at_once, "% of edits", "numbers that needed no compile"),
        ]

    if options.corpus:
        yield Job("save a public shader", measure)


def adjustable(options):
    def measure(build):
        files = shuffled(options.corpus)[: 20 if options.quick else 100]
        output = build.run([build.folder / "tests/bench-adjustable", *files], LP_NUM_THREADS="0")
        shaders = [json.loads(line) for line in output.splitlines()]
        drawn = [shader for shader in shaders if "error" not in shader]
        is_close = [shader["difference"] < 1 for shader in drawn]
        cost = statistics.geometric_mean(shader["cost"] for shader in drawn)
        return [
            Figure(len(shaders), "shaders", "measured"),
            Figure(100 * len(drawn) / len(shaders), "% of shaders", "compiled and drawn"),
            Figure(percent(is_close), "% of shaders", "within a mean of 1 level of 255"),
            Figure(cost, "times the plain one's", "time for a frame"),
        ]

    if options.corpus:
        yield Job("the adjustable program", measure)


PARTS = [numbers, adjustable]
