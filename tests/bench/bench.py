#!/usr/bin/python3
"""Times gimbal through its commands, its window and its C API, beside another build or any peers.

Run it on an otherwise idle machine, after scripts/test has built everything.
"""
# flake8: noqa: E402
import argparse
import os
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
sys.path[1:1] = [str(TESTS), str(TESTS / "window")]

import command_jobs
import debug_jobs
import edit_jobs
import encoder_jobs
import window_jobs
from measuring import Build, Program
from screen import private_display
from support import BUILD, ROOT

MODULES = [command_jobs, encoder_jobs, window_jobs, edit_jobs, debug_jobs]
PARTS = {part.__name__: part for module in MODULES for part in module.PARTS}
PAGES = [ROOT / "docs/performance.md", ROOT / "README.md"]

# A short job is repeated until each program has spent about this long on it, up to MAX_REPEATS.
MIN_SECONDS = 0.7
MAX_REPEATS = 15
# A job that takes longer than this is not repeated, unless --repeats asks for it.
LONG_SECONDS = 60
DEFAULT_REPEATS = 3

LOWER_IS_BETTER = {"ms", "MB", "kB a file", "kB a frame", "% of a core", "threads", "levels of 255"}
HIGHER_IS_BETTER = {"frames a second", "x"}
# Two builds that are closer than this count as the same, however steady their runs were.
MIN_CHANGE = 0.03


def has_enough(rounds, seconds_each, repeats):
    if repeats:
        return rounds >= repeats
    if rounds < DEFAULT_REPEATS:
        return seconds_each / rounds > LONG_SECONDS
    return seconds_each >= MIN_SECONDS or rounds >= MAX_REPEATS


def sample(job, builds, repeats):
    """Runs the job on each program alternately. Returns values[row, unit][program], as lists."""
    runs = [(build, job.measure) for build in builds]
    runs += [(peer, measure) for peer, measure in job.peers.items() if peer]
    values = defaultdict(lambda: defaultdict(list))
    start = time.perf_counter()
    rounds = 0
    while True:
        for program, measure in runs:
            for figure in measure(program):
                row = f"{job.name}: {figure.detail}" if figure.detail else job.name
                values[row, figure.unit][program].append(figure.value)
        rounds += 1
        if has_enough(rounds, (time.perf_counter() - start) / len(runs), repeats):
            return values
        # No program always goes first.
        runs.reverse()


def spread(values):
    """The distance between the quartiles over the median. Of three values, that is their range."""
    middle = statistics.median(values)
    if len(values) < 3:
        width = max(values) - min(values)
    else:
        low, _, high = statistics.quantiles(values)
        width = high - low
    return width / middle if middle else 0


def amount(value, unit):
    """The value to about three digits, with its unit."""
    if unit == "ms" and value >= 1000:
        value, unit = value / 1000, "s"
    number = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    return number + unit if unit == "x" or unit.startswith("%") else f"{number} {unit}"


def verdict(ours, theirs, unit, noise):
    if abs(ours - theirs) <= max(noise, MIN_CHANGE) * max(ours, theirs):
        return ""
    if unit in LOWER_IS_BETTER:
        return "better" if ours < theirs else "WORSE"
    if unit in HIGHER_IS_BETTER:
        return "better" if ours > theirs else "WORSE"
    return "differs"


class Report:
    """Prints each row as it is measured, and keeps its text for the manual."""

    def __init__(self, build, other):
        self.build = build
        self.other = other
        self.cells = defaultdict(list)
        self.worse = []

    def print_row(self, name, ours="", theirs="", ratio="", noise="", note=""):
        comparison = f" {theirs:>20} {ratio:>6}" if self.other else ""
        print(f"{name:<68} {ours:>20}{comparison} {noise:>6} {note}".rstrip(), flush=True)

    def add(self, row, unit, values):
        """`values` holds a list for each program. Only this build's goes into the manual."""
        ours = statistics.median(values[self.build])
        self.cells[row].append(amount(ours, unit))
        if self.other:
            self.print_comparison(row, unit, values[self.build], values[self.other])
        else:
            self.print_row(
                f"  {row}", amount(ours, unit), noise=f"{spread(values[self.build]):.0%}"
            )
        for peer, samples in values.items():
            if peer in (self.build, self.other):
                continue
            theirs = statistics.median(samples)
            text = amount(theirs, unit)
            note = f"({theirs / ours:.3g} times as long)" if unit == "ms" else ""
            self.cells[f"{row}: {peer.name}"].append(f"{text} {note}".strip())
            self.print_row(f"  {row}: {peer.name}", text, noise=f"{spread(samples):.0%}", note=note)

    def print_comparison(self, row, unit, our_values, their_values):
        ours = statistics.median(our_values)
        theirs = statistics.median(their_values)
        noise = max(spread(our_values), spread(their_values))
        note = verdict(ours, theirs, unit, noise)
        if note == "WORSE":
            self.worse.append(f"{row} ({unit})")
        ratio = f"{ours / theirs:.2f}" if theirs else ""
        self.print_row(
            f"  {row}", amount(ours, unit), amount(theirs, unit), ratio, f"{noise:.0%}", note
        )

    def update(self, page):
        """Fills the second cell of each table row whose first cell names a measured row."""
        lines = page.read_text().splitlines()
        for number, line in enumerate(lines):
            if not line.startswith("| "):
                continue
            name = line.split("|")[1].strip()
            figures = self.cells.get(name.replace("`", ""))
            if figures:
                lines[number] = f"| {name} | {', '.join(figures)} |"
        page.write_text("\n".join(lines) + "\n")


def parse_options():
    def path(text):
        return Path(text).resolve()

    parser = argparse.ArgumentParser(description=__doc__)
    option = parser.add_argument
    option("parts", nargs="*", help="any of: " + " ".join(PARTS))
    option("--job", default="", metavar="TEXT", help="only the jobs whose name holds this")
    option("--against", type=path, metavar="BUILD_FOLDER", help="another build to compare with")
    option("--quick", action="store_true", help="smaller jobs, for comparing two builds")
    option("--repeats", type=int, metavar="N", help="run each job exactly this many times")
    option("--update", action="store_true", help="write the figures into the manual and README")
    option("--shader", type=path, help="a single-file ray marcher; by default, gimbal's template")
    option("--corpus", type=path, help="a folder of shaders, for the parts that take one")
    option("--plain-host", type=path, help="takes SHADER WIDTH HEIGHT FIRST FRAMES [PNG_PREFIX]")
    option("--glsl-viewer", type=path, help="glslViewer")
    options = parser.parse_args()
    for name in options.parts:
        if name not in PARTS:
            parser.error(f"there is no part '{name}'")
    if options.update and options.quick:
        parser.error("the manual holds the full jobs, so --update cannot go with --quick")
    return options


def run_parts(options, report):
    """Returns the names of the jobs that failed. A failure does not stop the others."""
    builds = [build for build in (report.build, report.other) if build]
    failed = []
    for name in options.parts or PARTS:
        print(name)
        for job in PARTS[name](options):
            if options.job not in job.name:
                continue
            try:
                values = sample(job, builds, options.repeats)
            except Exception as error:
                print(f"  {job.name} FAILED: {type(error).__name__}: {error}", flush=True)
                failed.append(job.name)
                continue
            for (row, unit), by_program in values.items():
                report.add(row, unit, by_program)
    return failed


def main():
    options = parse_options()
    build_folder = BUILD.resolve()
    with tempfile.TemporaryDirectory() as folder, private_display() as display:
        os.chdir(folder)
        os.environ["DISPLAY"] = display
        build = Build("this build", build_folder)
        other = Build("the other build", options.against) if options.against else None
        if options.plain_host:
            options.plain_host = Program("plain host", options.plain_host)
        if options.glsl_viewer:
            options.glsl_viewer = Program("glslViewer", options.glsl_viewer)
        if not options.shader:
            options.shader = "template.glsl"
            build.run([build.path, "bundle", command_jobs.TEMPLATE, "-o", options.shader])

        report = Report(build, other)
        device = build.document("info", "--json")["devices"][0]
        report.cells["renderer"] = [device["renderer"], f"OpenGL {device['version']}"]
        print(*report.cells["renderer"], sep=", ")
        report.print_row("", "this build", "the other", "ratio", "spread")
        failed = run_parts(options, report)

    if options.update:
        for page in PAGES:
            report.update(page)
    if other:
        print("worse by more than the spread:", "; ".join(report.worse) or "none")
    if failed:
        sys.exit("failed: " + "; ".join(failed))


if __name__ == "__main__":
    main()
