"""Gives programs to the runner, and decides whose fault each difference is."""
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from support import BUILD, SOFTPIPE  # noqa: E402

RUNNER = BUILD / "tests" / "differential" / "differential-runner"

EQUAL = "equal"
DRIVER_DIFFERS = "different, and the second driver agrees with gimbal"
DRIVER_CRASHES = "crashes the driver alone"
DIFFERENT = "different"
BOTH_DIFFER = "equal, but the second driver differs"
CRASHES = "crashes gimbal"
REFUSED_BY_GIMBAL = "refused by gimbal"
REFUSED_BY_DRIVER = "refused by the driver"
PASSES = [EQUAL, DRIVER_DIFFERS]
FAILURES = [DIFFERENT, BOTH_DIFFER, REFUSED_BY_GIMBAL, CRASHES, REFUSED_BY_DRIVER, DRIVER_CRASHES]

# Each program is drawn once, on a few pixels, so threads, caches, wide vectors and optimised
# machine code only cost time. The caller's environment may override these.
FAST = {
    "LP_NUM_THREADS": "0",
    "GALLIVM_PERF": "nopt",
    "LP_NATIVE_VECTOR_WIDTH": "128",
    "MESA_SHADER_CACHE_DISABLE": "true",
}
RUNNER_CANNOT_START = 2


@dataclass
class Outcome:
    verdict: str
    detail: str = ""
    pixels: tuple = ()  # what the driver drew, as text


def run_once(paths, options, environment):
    """Returns the reports up to the first crash, and the cause of that crash or None."""
    # No folder can be made under the null device, which turns gimbal's cache off.
    environment = {**FAST, **os.environ, "XDG_CACHE_HOME": os.devnull, **environment}
    command = [RUNNER, *options, *paths]
    done = subprocess.run(command, capture_output=True, env=environment)
    reports = [json.loads(line) for line in done.stdout.splitlines()]
    cause = f"status {done.returncode}: {done.stderr.decode(errors='replace')}"
    # A failure after the last file, such as a leak, belongs to no one program.
    if done.returncode == RUNNER_CANNOT_START or (done.returncode and len(reports) == len(paths)):
        raise RuntimeError(f"the runner ended with {cause}")
    return reports, cause if done.returncode else None


def run(paths, options=(), environment=None):
    """One report for each path. That of a program which ends the runner has only "crash"."""
    reports = []
    while len(reports) < len(paths):
        finished, crash = run_once(paths[len(reports) :], options, environment or {})
        reports += finished
        if len(reports) < len(paths):
            reports.append({"crash": crash})
    return reports


def first_difference(ours, theirs):
    pairs = enumerate(zip(ours.split(), theirs.split()))
    wrong = [(number, pair) for number, pair in pairs if pair[0] != pair[1]]
    number, (our_pixel, their_pixel) = wrong[0]
    return f"{len(wrong)} pixels differ; number {number} is {our_pixel} instead of {their_pixel}"


def judge_pixels(gimbal, driver, second_driver):
    """`second_driver` is None if that one drew nothing."""
    pixels = tuple(driver.split())
    if gimbal == driver and second_driver in (gimbal, None):
        return Outcome(EQUAL, pixels=pixels)
    if gimbal == driver:
        return Outcome(BOTH_DIFFER, first_difference(gimbal, second_driver), pixels)
    detail = first_difference(gimbal, driver)
    if second_driver not in (gimbal, driver):
        detail += "; the second driver agrees with neither"
    return Outcome(DRIVER_DIFFERS if gimbal == second_driver else DIFFERENT, detail, pixels)


def judge(path, report, second_report):
    if "crash" in report:
        (alone,) = run([path], ["--driver-only"])
        return Outcome(DRIVER_CRASHES if "crash" in alone else CRASHES, report["crash"])
    driver, gimbal = report["driver"], report["gimbal"]
    if report["verdict"] == REFUSED_BY_DRIVER:
        errors = [line for line in driver["error"].splitlines() if "warning:" not in line]
        return Outcome(REFUSED_BY_DRIVER, "\n".join(errors))
    if report["verdict"] == REFUSED_BY_GIMBAL:
        return Outcome(REFUSED_BY_GIMBAL, gimbal["error"], tuple(driver["pixels"].split()))
    second_driver = second_report.get("driver", {})
    return judge_pixels(gimbal["pixels"], driver["pixels"], second_driver.get("pixels"))


def compare(sources):
    """An Outcome for each source.

    llvmpipe in Mesa 22.3 miscomputes some loops that gimbal has to rewrite. So the bare driver can
    be the wrong side, and where gimbal misses such a loop, the two can be wrong alike. Bare softpipe
    therefore draws every program too, and gimbal is at fault unless it agrees with that."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.glsl") for number in range(len(sources))]
        for path, source in zip(paths, sources):
            path.write_text(source)
        reports = run(paths)
        second_reports = run(paths, ["--driver-in-quads"], SOFTPIPE)
        return list(map(judge, paths, reports, second_reports))
