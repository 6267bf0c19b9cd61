"""The jobs that need no window. Each part is a function that yields its jobs."""
import json
import statistics
import time
from functools import partial
from pathlib import Path

import numpy as np
from editor import Editor
from measuring import HEIGHT, WIDTH, Figure, Job, milliseconds_since
from suites import KINDS, suite
from support import ROOT, img, picture, write

TEMPLATE = ROOT / "shaders/examples/template.glsl"
GRADIENT = img("o = vec4(p / iResolution.xy, fract(iTime), 1);")
FRAMES_PER_SECOND = 60
# At 1280x720, an export of this many frames is large enough to be given the speed passes.
FRAMES_FOR_SPEED_PASSES = 10


def command(args, build, cold=False, memory=False):
    """Times one command, and gives its peak memory too if asked."""
    if not cold:
        build.warm_up(*args)
    elapsed, peak = build.time_and_memory(*args, cold=cold)
    return [elapsed, peak] if memory else [elapsed]


def cold_and_warm(name, args):
    yield Job(f"{name}, cold", partial(command, args, cold=True))
    yield Job(f"{name}, warm", partial(command, args))


def glsl_viewer_args(path, action):
    """Writes a copy of the shader that glslViewer can run, and returns the arguments for it."""
    wrapped = write(
        f"viewer-{Path(path).stem}.frag",
        "uniform float u_time; uniform vec2 u_resolution;\n#define iTime u_time\n"
        "#define iResolution vec3(u_resolution, 1)\n#define iMouse vec4(0)\n"
        + Path(path).read_text()
        + "\nvoid main() { vec4 c; mainImage(c, gl_FragCoord.xy); gl_FragColor = vec4(c.rgb, 1); }\n",
    )
    return [wrapped, "-w", WIDTH, "-h", HEIGHT, "--headless", "--noncurses", "-E", action]


def frame(options):
    count = 10 if options.quick else 30

    def ours(args, build):
        report = build.document("bench", *args, "--frames", count, "--json")
        return [Figure(report["ms_per_frame"], "ms")]

    def plain_host(host):
        report = host.document(options.shader, WIDTH, HEIGHT, 0, count)
        return [Figure(report["ms_per_frame"], "ms")]

    def difference(build):
        options.plain_host.document(options.shader, WIDTH, HEIGHT, 90, 1, "peer")
        args = ("render", options.shader, "--frame=90", "--frames", FRAMES_FOR_SPEED_PASSES)
        build.time_and_memory(*args, "-o", "ours%05d.png")
        gap = np.abs(picture("ours00090.png") - picture("peer00090.png")[..., :3]).mean()
        return [Figure(gap, "levels of 255")]

    name = "a frame of the ray marcher"
    yield Job(name, partial(ours, [options.shader]), {options.plain_host: plain_host})
    yield Job(f"{name} with --no-optimize", partial(ours, [options.shader, "--no-optimize"]))
    yield Job("a frame of gimbal's template", partial(ours, [TEMPLATE]))
    if options.plain_host:
        yield Job("mean difference from the plain host's picture", difference)


def corpus(options):
    def measure(build):
        # One thread, because the scheduler disturbs short runs on two.
        files = sorted(options.corpus.iterdir())
        output = build.run([build.folder / "tests/bench-passes", *files], LP_NUM_THREADS="0")
        shaders = [each for each in map(json.loads, output.splitlines()) if "error" not in each]

        def gains(passes):
            return [shader[passes]["speed"] for shader in shaders]

        def count(outcome):
            return sum(shader["both"][outcome] for shader in shaders)

        return [
            Figure(len(shaders), "shaders", "measured"),
            Figure(statistics.median(gains("both")), "x", "median gain"),
            Figure(statistics.geometric_mean(gains("both")), "x", "mean gain"),
            Figure(max(gains("both")), "x", "best gain"),
            Figure(min(gains("both")), "x", "worst gain"),
            Figure(statistics.geometric_mean(gains("hoist")), "x", "mean gain of hoisting alone"),
            Figure(statistics.geometric_mean(gains("pair")), "x", "mean gain of pairing alone"),
            Figure(count("used"), "shaders", "given a faster program"),
            Figure(count("rejected"), "shaders", "refused one by the trial"),
            Figure(count("differs"), "shaders", "drawn differently by the faster program"),
        ]

    if options.corpus:
        yield Job("public ray marchers", measure)


def start(options):
    gradient = write("gradient.glsl", GRADIENT)
    args = ["render", gradient, "-o", "a.png"]
    viewer = partial(command, glsl_viewer_args(gradient, "screenshot,b.png"), memory=True)
    name = "one PNG of a gradient"
    yield Job(f"{name}, cold", partial(command, args, cold=True))
    yield Job(f"{name}, warm", partial(command, args, memory=True), {options.glsl_viewer: viewer})


def write_terrain(side):
    """The same 2 * side * side triangles, as OBJ and as binary PLY."""
    y, x = np.mgrid[: side + 1, : side + 1].reshape(2, -1) / side * 2 - 1
    points = np.stack([x, y, 0.1 * np.sin(9 * x) * np.cos(7 * y)], axis=1).astype("<f4")
    cells = np.arange((side + 1) * side).reshape(side, -1)[:, :-1].reshape(-1, 1)
    faces = (cells + [0, 1, side + 2, 0, side + 2, side + 1]).reshape(-1, 3)
    with open("terrain.obj", "w") as obj:
        np.savetxt(obj, points, "v %.6f %.6f %.6f")
        np.savetxt(obj, faces + 1, "f %d %d %d")
    records = np.zeros(len(faces), [("count", "u1"), ("corners", "<i4", 3)])
    records["count"], records["corners"] = 3, faces
    header = f"ply\nformat binary_little_endian 1.0\nelement vertex {len(points)}\n"
    header += "".join(f"property float {axis}\n" for axis in "xyz")
    header += f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n"
    write("terrain.ply", header.encode() + points.tobytes() + records.tobytes())


def models(options):
    write_terrain(708)
    for path in "terrain.obj", "terrain.ply":
        args = [path, "-w", WIDTH, "-h", HEIGHT, "--headless", "--noncurses"]
        viewer = partial(command, [*args, "-E", "screenshot,b.png"], memory=True)
        ours = partial(command, ["render", path, "-o", "a.png"], memory=True)
        name = f"a million triangles from {path[-3:].upper()} to a PNG"
        yield Job(name, ours, {options.glsl_viewer: viewer})


def remove_output():
    """Every export here is to files named 0*. Removes them, and returns their sizes in kB."""
    sizes = []
    for path in list(Path().glob("0*")):
        sizes.append(path.stat().st_size / 1000)
        path.unlink()
    return sizes


def write_files(args, program):
    """Times an export, and gives the mean size of its files."""
    elapsed, _ = program.time_and_memory(*args)
    sizes = remove_output()
    return [elapsed, Figure(statistics.mean(sizes), "kB a file")] if sizes else [elapsed]


def render(path, args, build):
    build.warm_up("render", path, "--frames", FRAMES_FOR_SPEED_PASSES, "-o", "-")
    return write_files(["render", path, *args], build)


def export(options):
    count = 15 if options.quick else 120
    span = f"0,{count / FRAMES_PER_SECOND:g},{FRAMES_PER_SECOND}"
    subjects = {"a gradient": write("gradient.glsl", GRADIENT), "the ray marcher": options.shader}
    for subject, path in subjects.items():
        peers = {
            options.glsl_viewer: partial(write_files, glsl_viewer_args(path, f"sequence,{span}")),
            options.plain_host: partial(write_files, [path, WIDTH, HEIGHT, 0, count, ""]),
        }
        ours = partial(render, path, ["--frames", count, "-o", "%05d.png"])
        yield Job(f"{count} PNGs of {subject}", ours, peers)

    # These are the settings that glslViewer encodes with.
    args = ["--frames", count, "-o", "0.mp4", "--crf=10", "--gop=1"]
    viewer = partial(write_files, glsl_viewer_args(options.shader, f"record,0.mp4,{span}"))
    yield Job(
        f"{count} frames of the ray marcher as MP4 at --crf 10 --gop 1",
        partial(render, options.shader, args),
        {options.glsl_viewer: viewer},
    )


FORMATS = {
    "raw pixels": ["-o", "-"],
    "raw pixels with --supersample 2": ["-o", "-", "--supersample=2"],
    "PNG": ["-o", "%05d.png"],
    "JPEG": ["-o", "%05d.jpg"],
    "EXR": ["-o", "%05d.exr"],
    "MP4": ["-o", "0.mp4"],
    "WebM": ["-o", "0.webm"],
    "ProRes": ["-o", "0.mov"],
    "GIF": ["-o", "0.gif"],
}


def formats(options):
    count = FRAMES_FOR_SPEED_PASSES if options.quick else 60
    for name, args in FORMATS.items():
        yield Job(
            f"{count} frames as {name}", partial(render, options.shader, ["--frames", count, *args])
        )


def memory(options):
    gradient = write("gradient.glsl", GRADIENT)

    def measure(args, build):
        build.warm_up("render", gradient, "--size=160x90", "-o", "-")
        figures = build.time_and_memory("render", gradient, *args)
        remove_output()
        return figures

    for name, output in {"PNG": "%05d.png", "MP4": "0.mp4"}.items():
        for count in (100, 1000 if options.quick else 10000):
            args = ["--size=160x90", "--frames", count, "-o", output]
            yield Job(f"{count:,} frames of 160x90 as {name}", partial(measure, args))
    side = 10000 if options.quick else 20000
    yield Job(
        f"one PNG of {side}x{side}", partial(measure, [f"--size={side}x{side}", "-o", "0.png"])
    )


def test(options):
    tests = 10 if options.quick else 100
    yield from cold_and_warm("1 assertion", ["test", suite(1, 1)])
    for name, kind in KINDS.items():
        yield from cold_and_warm(
            f"{10 * tests:,} assertions {name}", ["test", suite(tests, 10, kind)]
        )
    path = write(
        "p.test.glsl", "void test_p(vec3 v) { expect_near(length(normalize(v + 20.)), 1., 1e-5); }"
    )
    for name, cases in {"1 case": 1, "100,000 cases": 100000}.items():
        yield Job(
            f"a property test of {name}, warm", partial(command, ["test", path, "--cases", cases])
        )
    for number in range(4 if options.quick else 20):
        write(f"many/{number}.test.glsl", Path(suite(10 + number, 3)).read_text())
    yield from cold_and_warm("many files", ["test", "many"])
    yield from cold_and_warm("many files with --jobs 1", ["test", "many", "--jobs=1"])
    yield from cold_and_warm("many files with --coverage", ["test", "many", "--coverage=a.info"])


COMMANDS = {
    "check": ["check"],
    "eval": ["eval", "gim_rotate_y(1.)"],
    "uniforms": ["uniforms"],
    "probe --pixel": ["probe", "--pixel=9,9"],
    "probe --nan": ["probe", "--nan"],
    "render --cost": ["render", "--cost", "-o", "a.png"],
    "bundle": ["bundle", "-o", "a.json"],
}


def commands(options):
    for name, args in COMMANDS.items():
        yield from cold_and_warm(name, [*args, options.shader])


def with_lines(count):
    return img("".join(f"o += sin(o * {n}.);\n" for n in range(count)))


def with_includes(count):
    for n in range(count):
        write(f"inc/{n}.glsl", f"float f{n}(float x) {{ return x + {n}.; }}")
    includes = "".join(f'#include "inc/{n}.glsl"\n' for n in range(count))
    return includes + img("".join(f"o += f{n}(p.x);" for n in range(count)))


def with_parameters(count):
    uniforms = "".join(f"uniform float k{n} = 1.;\n" for n in range(count))
    return uniforms + img("".join(f"o += k{n};" for n in range(count)))


def growth(options):
    def job(name, *args):
        return Job(name, partial(command, args, cold=True, memory=True))

    for things, source, counts in [
        ("lines", with_lines, [400, 4000] if options.quick else [400, 4000, 20000]),
        ("includes", with_includes, [200, 2000]),
        ("parameters", with_parameters, [200, 2000]),
    ]:
        for count in counts:
            path = write(f"{count}-{things}.glsl", source(count))
            yield job(f"check {count:,} {things}", "check", path)
    for count in [100] if options.quick else [100, 1000]:
        yield job(f"run {count:,} tests", "test", suite(count, 3))


def with_functions(lines):
    """A chain of functions, of ten lines each."""
    text = "float f0(vec3 p) { return length(p) - 1.; }\n"
    for n in range(1, lines // 10 + 1):
        text += f"""// Step {n}.
float f{n}(vec3 p) {{
    vec3 q = abs(p) - vec3({n}.5, 1, 2);
    float d = length(max(q, 0.)) + min(max(q.x, q.y), 0.);
    for (int i = 0; i < 3; i++) {{
        q.xz *= mat2(cos(iTime), sin(iTime), -sin(iTime), cos(iTime));
        d += .1 * smoothstep(0., 1., dot(q, q));
    }}
    return min(d, f{n - 1}(p + q));
}}
"""
    return text + img(f"o = vec4(f{lines // 10}(p.xyy));")


def lsp(options):
    source = with_functions(500)
    path = write("typed.glsl", source)

    def wait_for_diagnostics(editor, text, count):
        start = time.perf_counter()
        editor.open(path, text)
        assert len(editor.diagnostics(path)) == count
        return milliseconds_since(start)

    def measure(build):
        [checked] = command(["check", path], build, cold=True)
        editor = Editor(env=build.cache_variables(cold=True), program=build.path)
        editor.initialize()
        opened = wait_for_diagnostics(editor, source, 0)
        valid = wait_for_diagnostics(editor, source.replace(".1 *", ".2 *"), 0)
        broken = wait_for_diagnostics(editor, source.replace("p.xyy", "pp.xyy"), 1)
        editor.quit()
        return [
            Figure(checked.value, "ms", "cold check"),
            Figure(opened, "ms", "first diagnostics of a new server"),
            Figure(valid, "ms", "diagnostics after a valid edit"),
            Figure(broken, "ms", "diagnostics after a slip"),
        ]

    yield Job("500 lines", measure)


def api(options):
    def measure(build):
        output = build.run([build.folder / "tests/bench-api", options.shader], cold=True)
        rows = [line.split("\t") for line in output.splitlines()]
        return [Figure(float(milliseconds), "ms", step) for step, milliseconds in rows]

    yield Job("C API", measure)


PARTS = [frame, corpus, start, models, export, formats, memory, test, commands, growth, lsp, api]
