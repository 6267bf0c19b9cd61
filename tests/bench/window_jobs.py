"""The jobs that drive the real window. Each part is a function that yields its jobs."""
import contextlib
import itertools
import math
import os
import statistics
import time
from pathlib import Path
from unittest import mock

import screen
from measuring import HEIGHT, WIDTH, Figure, Job, milliseconds_since
from support import img, write

ONE_LINE = img("o = vec4(p / iResolution.xy, SALT, 1) + iMouse * 1e-9;")
ENDLESS = img("while (p.x > 0.) o = sin(o + length(o) + p.xyxy);")
SALTS = itertools.count(1)


def salted(source):
    """Replaces SALT with a number never used before, so that no cache holds the shader. A new name
    makes that a change of code too."""
    salt = next(SALTS)
    return source.replace("SALT", f"{salt}e-9") + f"\nconst int salt{salt} = 0;\n"


@contextlib.contextmanager
def opened(build, size=(WIDTH, HEIGHT)):
    """The build's window on live.glsl, with an empty cache."""
    path = write("live.glsl", img(""))
    with mock.patch.object(screen, "GIMBAL", build.path):
        view = screen.Window(
            os.environ["DISPLAY"], path, "--stats", size=size, env=build.cache_variables(cold=True)
        )
    try:
        view.attach()
        time.sleep(0.5)  # for the work that follows the first frame
        yield view
    finally:
        view.close()


def save(view, source):
    """Milliseconds from saving the shader until its pixels are on the screen."""
    temporary = write("live.tmp", salted(source))
    start = time.perf_counter()
    os.replace(temporary, "live.glsl")
    view.next("reload")
    return milliseconds_since(start)


def frame_rate(view, during):
    """The median of the rates that the window reports while `during` runs."""
    view.next("rate")
    view.seen.clear()
    during()
    # The answer to this key marks the end of the reports that count.
    view.key("c")
    view.next("view")
    return statistics.median(event["fps"] for event in view.seen if event["event"] == "rate")


def drag(view, seconds):
    words = ["mousemove", 640, 450, "mousedown", 1]
    for n in range(100 * seconds):
        words += ["mousemove", 640 + round(300 * math.sin(n / 20)), 450, "sleep", 0.01]
    view.xdotool(*words, "mouseup", 1)


def save_one_line(build):
    with opened(build) as view:
        return [Figure(statistics.median(save(view, ONE_LINE) for _ in range(15)), "ms")]


def first_frame_of_one_line(host):
    report = host.document(write("peer.glsl", salted(ONE_LINE)), WIDTH, HEIGHT, 0, 1, cold=True)
    return [Figure(report["first_frame_ms"], "ms")]


def window(options):
    seconds = 2 if options.quick else 3
    marcher = Path(options.shader).read_text()
    lines = 250 if options.quick else 400
    slow_to_compile = img("".join(f"o = sin(o * {n}. + p.xyxy * SALT);" for n in range(lines)))

    def save_marcher(build):
        with opened(build) as view:
            return [Figure(save(view, marcher), "ms")]

    def save_after_endless_loop(build):
        with opened(build) as view:
            save(view, marcher)
            write("live.glsl", ENDLESS)
            time.sleep(0.05)
            start = time.perf_counter()
            write("live.glsl", img("o.y = 1.;"))
            view.shows([0, 255, 0])
            return [Figure(milliseconds_since(start), "ms")]

    def play_marcher(build):
        with opened(build) as view:
            save(view, marcher)
            time.sleep(seconds)  # for the speed passes
            playing = frame_rate(view, lambda: time.sleep(seconds))
            dragged = frame_rate(view, lambda: drag(view, seconds))
            compiling = frame_rate(view, lambda: save(view, slow_to_compile))
        return [
            Figure(playing, "frames a second", "playing"),
            Figure(dragged, "frames a second", "dragged"),
            Figure(compiling, "frames a second", "while a long save compiles"),
        ]

    def refine_marcher(build):
        with opened(build) as view:
            view.key("space")
            save(view, marcher)
            start = time.perf_counter()
            view.next("refined")
            return [Figure(milliseconds_since(start), "ms")]

    def save_while_refining(build):
        with opened(build) as view:
            view.key("space")
            save(view, marcher)
            view.next("refined")
            view.key("period")
            time.sleep(0.8)  # until the next refinement is under way
            return [Figure(save(view, ONE_LINE), "ms")]

    def stay_still(build):
        with opened(build) as view:
            time.sleep(3)  # for the refinement
            before = view.cpu_seconds()
            time.sleep(seconds)
            busy = view.cpu_seconds() - before
        return [Figure(100 * busy / seconds, "% of a core")]

    yield Job(
        "save a one-line shader", save_one_line, {options.plain_host: first_frame_of_one_line}
    )
    yield Job("save the ray marcher", save_marcher)
    yield Job("save a good shader straight after an endless loop", save_after_endless_loop)
    yield Job("the ray marcher in the window", play_marcher)
    yield Job("show a still picture", stay_still)
    yield Job("refine the paused ray marcher", refine_marcher)
    yield Job("save a one-line shader while that is refined", save_while_refining)


def reloads(options):
    totals = (20, 100) if options.quick else (100, 2000)

    def measure(build):
        figures = []
        with opened(build, size=(200, 150)) as view:
            for saves in range(1, max(totals) + 1):
                save(view, img("o += SALT;"))
                if saves in totals:
                    _, threads, resident = view.holdings()
                    detail = f"after {saves:,} saves"
                    figures.append(Figure(resident / 2**20, "MB", detail))
                    figures.append(Figure(threads, "threads", detail))
        return figures

    yield Job("a small window", measure)


PARTS = [window, reloads]
