#!/usr/bin/python3
"""Times each feature through the commands, the window and the C API, beside any peers given.

Run it on an otherwise idle machine, after scripts/test has built everything.
"""
# flake8: noqa: E402
import argparse
import itertools
import json
import math
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(TESTS), str(TESTS / "window")]

import numpy as np
from screen import Window, private_display
from suites import KINDS, suite
from support import BUILD, GIMBAL, ROOT, document, frames, img, picture, wait_for, write

HD = (1280, 720)
GRADIENT = img("o = vec4(p / iResolution.xy, fract(iTime), 1);")
unique = itertools.count(1)


def report(job, figure):
    print(f"  {job:<52} {figure}", flush=True)


def measure(*command, status=0):
    """Wall seconds and peak megabytes."""
    start = time.perf_counter()
    process = subprocess.Popen(
        ["/usr/bin/time", "-f%M", "-o", "peak", *map(str, command)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    assert process.wait() == status, command
    return time.perf_counter() - start, int(Path("peak").read_text().split()[-1]) / 1024


def forget():
    """Empties our cache and the driver's."""
    shutil.rmtree("cache", ignore_errors=True)


def median_of(count, *command, cold=False, status=0):
    measure(*command, status=status)
    runs = [(cold and forget(), measure(*command, status=status))[1] for _ in range(count)]
    return tuple(statistics.median(column) for column in zip(*runs))


def plain_host(options, *args):
    return json.loads(subprocess.check_output([options.plain_host, *map(str, args)]))


def viewer(options, path, command):
    wrapped = write(
        "viewer.frag",
        "uniform float u_time; uniform vec2 u_resolution;\n#define iTime u_time\n"
        "#define iResolution vec3(u_resolution, 1)\n#define iMouse vec4(0)\n"
        + Path(path).read_text()
        + "\nvoid main() { vec4 c; mainImage(c, gl_FragCoord.xy); gl_FragColor = vec4(c.rgb, 1); }\n",
    )
    return [
        options.glsl_viewer,
        wrapped,
        "-w",
        HD[0],
        "-h",
        HD[1],
        "--headless",
        "--noncurses",
        "-E",
        command,
    ]


def frame_ms(path, *args):
    return document("bench", path, *args)["ms_per_frame"]


def bench_frame(options):
    ours, plain, peers = [], [], []
    for _ in range(3):
        ours.append(frame_ms(options.shader))
        plain.append(frame_ms(options.shader, "--no-optimize"))
        if options.plain_host:
            peers.append(plain_host(options, options.shader, *HD, 0, 30)["ms_per_frame"])
    report("a frame at 720p", f"{min(ours):.1f} ms; {min(plain):.1f} ms with --no-optimize")
    if peers:
        plain_host(options, options.shader, *HD, 90, 1, "peer")
        gap = np.abs(
            frames(options.shader, *HD, "--frame", 90)[0] - picture("peer00090.png")[..., :3]
        ).mean()
        report(
            "  plain host",
            f"{min(peers):.1f} ms, {min(peers) / min(ours):.2f}x; mean difference {gap:.4f}",
        )


def bench_corpus(options):
    """One thread, since short runs on two are at the scheduler's mercy."""
    if not options.corpus:
        return
    command = [BUILD / "tests/bench-passes", *sorted(Path(options.corpus).iterdir())]
    lines = subprocess.check_output(command, env={**os.environ, "LP_NUM_THREADS": "0"}).splitlines()
    shaders = [shader for shader in map(json.loads, lines) if "error" not in shader]
    for choice in ("hoist", "pair", "both"):
        results = [shader[choice] for shader in shaders]
        speeds = [result["speed"] for result in results]
        counts = {
            key: sum(each[key] for each in results) for key in ("used", "rejected", "differs")
        }
        report(
            f"{choice}, on {len(shaders)} shaders",
            f"{statistics.geometric_mean(speeds):.3f}x; best {max(speeds):.2f}x; "
            f"worst {min(speeds):.2f}x; {counts}",
        )


def bench_start(options):
    command = (GIMBAL, "render", "gradient.glsl", "-o", "a.png")
    seconds, peak = median_of(9, *command)
    report(
        "start to PNG, gradient",
        f"{1000 * seconds:.0f} ms, {peak:.0f} MB; cold {1000 * median_of(5, *command, cold=True)[0]:.0f} ms",
    )
    if options.glsl_viewer:
        theirs, peak = median_of(5, *viewer(options, "gradient.glsl", "screenshot,b.png"))
        report("  glslViewer", f"{1000 * theirs:.0f} ms, {peak:.0f} MB, {theirs / seconds:.1f}x")


def export(command, pattern):
    """Seconds, and the mean size in kilobytes of the files that it writes, which are removed."""
    seconds = measure(*command)[0]
    sizes = [(path.stat().st_size, path.unlink())[0] for path in Path().glob(pattern)]
    return seconds, statistics.mean(sizes) / 1000


def bench_export(options):
    for name, path in (("gradient", "gradient.glsl"), ("shader", options.shader)):
        ours = export((GIMBAL, "render", path, "--frames", 120, "-o", "%05d.png"), "0*.png")
        drawing = measure(GIMBAL, "render", path, "--frames", 120, "-o", "-")[0]
        report(
            f"120 PNGs, {name}",
            f"{ours[0]:.2f} s, {ours[1]:.0f} kB each; drawing alone {drawing:.2f} s",
        )
        peers = {
            "glslViewer": options.glsl_viewer and viewer(options, path, "sequence,0,2,60"),
            "plain host": options.plain_host and (options.plain_host, path, *HD, 0, 120, ""),
        }
        for peer, command in peers.items():
            if command:
                seconds, size = export(command, "0*.png")
                report(
                    f"  {peer}", f"{seconds:.2f} s, {size:.0f} kB each, {seconds / ours[0]:.1f}x"
                )
    ours = export(
        (GIMBAL, "render", options.shader, "--frames", 120, "-o", "a.mp4", "--crf", 10, "--gop", 1),
        "a.mp4",
    )
    report("120 frames of MP4, -crf 10 -g 1", f"{ours[0]:.2f} s, {ours[1]:.0f} kB")
    if options.glsl_viewer:
        seconds, size = export(viewer(options, options.shader, "record,b.mp4,0,2,60"), "b.mp4")
        report("  glslViewer", f"{seconds:.2f} s, {size:.0f} kB, {seconds / ours[0]:.1f}x")


def ffmpeg_alone(command):
    """Seconds that ffmpeg takes over the arguments and frames that `command` would give it."""
    spy = Path(write("spy/ffmpeg", '#!/bin/sh\nprintf "%s\\0" "$@" >arguments\ncat >frames.raw\n'))
    spy.chmod(0o755)
    path = f"{spy.parent.resolve()}:{os.environ['PATH']}"
    subprocess.run([*map(str, command)], env={**os.environ, "PATH": path}, check=True)
    arguments = Path("arguments").read_text().split("\0")[:-2]
    with open("frames.raw") as raw:
        start = time.perf_counter()
        subprocess.run(["ffmpeg", *arguments, "encoded"], stdin=raw, check=True)
    return time.perf_counter() - start


def bench_formats(options):
    """For pictures, encoding alone is the export of a shader that replays one, which is drawn once."""
    measure(GIMBAL, "render", options.shader, "-o", "still.exr")
    write("still.glsl", '#iChannel0 "still.exr"\n' + img("o = texelFetch(iChannel0, ivec2(p), 0);"))

    def command(path, name, *args):
        return GIMBAL, "render", path, "--frames", 60, "-o", name, *args

    def seconds(*args):
        return measure(*command(*args))[0]

    start = measure(GIMBAL, "render", "still.glsl", "-o", "-")[0]
    drawing = seconds(options.shader, "-")
    for name in ("f%d.png", "f%d.jpg", "f%d.exr", "a.mp4", "a.webm", "a.mov", "a.gif"):
        whole = seconds(options.shader, name)
        if "%" in name:
            encoding = seconds("still.glsl", name) - start
        else:
            encoding = ffmpeg_alone(command(options.shader, name))
        report(
            f"60 frames to {name}",
            f"{whole:.2f} s; {whole / (drawing + encoding):.2f} of drawing plus encoding",
        )
    report(
        "60 frames, --supersample 2", f"{seconds(options.shader, '-', '--supersample', 2):.2f} s"
    )


def bench_memory(options):
    for name in ("m%05d.png", "m.mp4"):
        peaks = [
            measure(
                GIMBAL, "render", "gradient.glsl", "--size", "160x90", "--frames", n, "-o", name
            )[1]
            for n in (100, 10000)
        ]
        report(f"100 and 10,000 frames to {name}", "{:.0f} and {:.0f} MB".format(*peaks))
    report(
        "20000x20000 PNG",
        "{:.1f} s, {:.0f} MB".format(
            *measure(GIMBAL, "render", "gradient.glsl", "--size", "20000x20000", "-o", "a.png")
        ),
    )


def bench_test(options):
    def seconds(cold, *commands):
        """By turns, so that each meets the same noise."""
        rounds = [
            [median_of(1, GIMBAL, "test", *args, cold=cold)[0] for args in commands]
            for _ in range(3)
        ]
        return [statistics.median(column) for column in zip(*rounds)]

    for kind, cold in itertools.product(KINDS, (True, False)):
        one, many = seconds(cold, [suite(1, 1, kind)], [suite(100, 10, kind)])
        report(
            f"assertions {kind.__name__.replace('_', ' ')}, {'cold' if cold else 'warm'}",
            f"one {1000 * one:.0f} ms; 1,000 in 100 tests {1000 * many:.0f} ms, "
            f"{100 * one / many:.0f}x a process a test",
        )
    path = write(
        "p.test.glsl", "void test_p(vec3 v) { expect_near(length(normalize(v + 20.)), 1., 1e-5); }"
    )
    one, many = seconds(False, [path, "--cases", 1], [path, "--cases", 100000])
    report("100,000 property cases add", f"{1000 * (many - one):.0f} ms")


def bench_commands(options):
    for args in (
        ("check",),
        ("eval", "gim_rotate_y(1.)"),
        ("uniforms",),
        ("probe", "--pixel", "9,9"),
        ("probe", "--nan"),
        ("render", "--cost", "-o", "a.png"),
        ("bundle", "-o", "a.json"),
    ):
        times = [
            median_of(1, GIMBAL, *args, options.shader, cold=cold)[0] for cold in (True, False)
        ]
        report(" ".join(args), f"{1000 * times[0]:.0f} ms cold, {1000 * times[1]:.0f} ms warm")


def bench_growth(options):
    def includes(count):
        return "".join(
            '#include "%s"\n'
            % write(f"inc/{n}.glsl", f"float f{n}(float x) {{ return x + {n}.; }}")
            for n in range(count)
        )

    inputs = {
        "lines": (400, lambda n: img("".join(f"o += sin(o * {i}.);\n" for i in range(n)))),
        "includes": (
            200,
            lambda n: includes(n) + img("".join(f"o += f{i}(p.x);" for i in range(n))),
        ),
        "parameters": (
            200,
            lambda n: "".join(f"uniform float k{i} = 1.;\n" for i in range(n))
            + img("".join(f"o += k{i};" for i in range(n))),
        ),
    }
    for name, (usual, make) in inputs.items():
        sizes = [usual, 10 * usual] + [50 * usual] * (name == "lines")
        runs = [median_of(1, GIMBAL, "check", write("big.glsl", make(n)), cold=True) for n in sizes]
        report(
            f"check {', '.join(map(str, sizes))} {name}",
            "; ".join("{:.2f} s, {:.0f} MB".format(*run) for run in runs),
        )
    runs = [(forget(), measure(GIMBAL, "test", suite(n, 3)))[1] for n in (100, 1000)]
    report(
        "100 and 1000 tests, cold",
        "{:.2f} s, {:.0f} MB; {:.2f} s, {:.0f} MB".format(*runs[0], *runs[1]),
    )


def bench_api(options):
    forget()
    for line in subprocess.check_output(
        [BUILD / "tests/bench-api", options.shader], text=True
    ).splitlines():
        report(line.split("\t")[0], line.split("\t")[1] + " ms")


def save(view, source):
    """Seconds from a save of a shader never seen before until its pixels are on the screen."""
    temporary = write("live.tmp", source.replace("SALT", f"{next(unique)}e-9"))
    start = time.perf_counter()
    os.replace(temporary, "live.glsl")
    view.next("reload")
    return time.perf_counter() - start


def rates(view, during):
    """The frame rates reported while `during` runs."""
    view.next("rate")
    view.seen.clear()
    during()
    view.key("c")
    view.next("view")
    return [event["fps"] for event in view.seen if event["event"] == "rate"]


def idle_percent(view):
    time.sleep(1)
    before = view.cpu_ticks()
    time.sleep(5)
    return (view.cpu_ticks() - before) * 100 / os.sysconf("SC_CLK_TCK") / 5


def bench_window(options):
    forget()
    one_line, source = (
        img("o = vec4(p / iResolution.xy, SALT, 1) + iMouse * 1e-9;"),
        Path(options.shader).read_text(),
    )
    view = Window(os.environ["DISPLAY"], write("live.glsl", img("")), "--stats", size=HD)
    view.attach()
    time.sleep(0.5)
    report(
        "save to new pixels, one line",
        f"{1000 * statistics.median(save(view, one_line) for _ in range(15)):.0f} ms",
    )
    if options.plain_host:
        peers = [
            plain_host(
                options, write("p.glsl", one_line.replace("SALT", f"{next(unique)}e-9")), *HD, 0, 1
            )
            for _ in range(5)
        ]
        report(
            "  plain host's cold first frame",
            f"{statistics.median(each['first_frame_ms'] for each in peers):.0f} ms",
        )
    report("a still picture", f"{idle_percent(view):.1f}% of a core")
    report("save to new pixels, the shader", f"{1000 * save(view, source):.0f} ms")
    time.sleep(3)  # for the speed passes
    report("frames a second", f"{statistics.median(rates(view, lambda: time.sleep(3))):.1f}")
    moves = [
        word
        for n in range(300)
        for word in ("mousemove", 640 + round(300 * math.sin(n / 20)), 450, "sleep", 0.01)
    ]
    report(
        "  while dragging",
        f"{statistics.median(rates(view, lambda: view.xdotool('mousemove', 640, 450, 'mousedown', 1, *moves, 'mouseup', 1))):.1f}",
    )
    slow, took = img("".join(f"o = sin(o * {n}. + p.xyxy * SALT);" for n in range(400))), []
    during = rates(view, lambda: took.append(save(view, slow)))
    report(f"  during a compile of {took[0]:.1f} s", f"{statistics.median(during):.1f}")
    save(view, source)
    write("live.glsl", img("while (p.x > 0.) o = sin(o + length(o) + p.xyxy);"))
    time.sleep(0.05)
    start = time.perf_counter()
    write("live.glsl", img("o.y = 1.;"))
    wait_for(lambda: view.color() == [0, 255, 0], "the good save")
    report(
        "good save straight after an endless one", f"{1000 * (time.perf_counter() - start):.0f} ms"
    )
    view.close()


def bench_reloads(options):
    view = Window(os.environ["DISPLAY"], write("live.glsl", img("")))
    view.attach()
    for count in (100, 1900):
        for _ in range(count):
            save(view, img("o += SALT;"))
        watches, threads, resident = view.holdings()
        report(
            f"after {count} more reloads",
            f"{resident / 2 ** 20:.1f} MB, {watches} watches, {threads} threads",
        )
    view.close()


def main():
    parts = {
        name[6:]: function for name, function in globals().items() if name.startswith("bench_")
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="any of: " + " ".join(parts))
    parser.add_argument(
        "--shader", type=os.path.abspath, help="a single-file ray marcher (the bundled template)"
    )
    parser.add_argument(
        "--corpus", type=os.path.abspath, help="a folder of shaders to time the speed passes on"
    )
    parser.add_argument(
        "--plain-host",
        type=os.path.abspath,
        help="a program that takes SHADER W H FIRST FRAMES [PNG_PREFIX]",
    )
    parser.add_argument("--glsl-viewer", type=os.path.abspath, help="glslViewer")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, private_display() as display:
        os.chdir(folder)
        os.environ.update(DISPLAY=display, XDG_CACHE_HOME=os.path.abspath("cache"))
        write("gradient.glsl", GRADIENT)
        if not options.shader:
            options.shader = "template.glsl"
            measure(GIMBAL, "bundle", ROOT / "shaders/examples/template.glsl", "-o", options.shader)
        print(document("info")["devices"][0]["renderer"], document("info")["devices"][0]["version"])
        for name in options.parts or parts:
            print(name)
            parts[name](options)


if __name__ == "__main__":
    main()
