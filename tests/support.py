"""Drives the real program."""
import json
import os
import re
import subprocess
import time
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("GIMBAL_BUILD", ROOT / "build"))
GIMBAL = os.environ.get("GIMBAL", str(BUILD / "gimbal"))
SANITIZE = os.environ.get("GIMBAL_SANITIZE", "none")
# The program is built for Windows, and runs under wine.
IS_WINDOWS = "windows" in os.environ.get("GIMBAL_PLATFORM", "").split()
BUFFER_IDS = ["4dXGR8", "XsXGR8", "4sXGR8", "XdfGR8"]
# A second driver, which shares no back end with llvmpipe. It is always the system's own.
SOFTPIPE = {
    "__EGL_VENDOR_LIBRARY_DIRS": "/usr/share/glvnd/egl_vendor.d",
    "GALLIUM_DRIVER": "softpipe",
    "LIBGL_ALWAYS_SOFTWARE": "1",
    "MESA_GL_VERSION_OVERRIDE": "4.1",
    "MESA_GLSL_VERSION_OVERRIDE": "410",
}
NO_FFMPEG = {"PATH": "/nonexistent", "WINEPATH": ""}
# An environment in which no OpenGL context can be made.
NO_GL = {"__EGL_VENDOR_LIBRARY_FILENAMES": "/nonexistent", "DISPLAY": ""}


def img(body):
    return f"void mainImage(out vec4 o, in vec2 p) {{ {body} }}\n"


COUNTER = '#iChannel0 "self"\n' + img("o = texelFetch(iChannel0, ivec2(p), 0) + 1.;")


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return str(name)


def absolute(path):
    """As a user of the program's system would write it."""
    path = os.path.abspath(path)
    return "Z:" + path.replace("/", "\\") if IS_WINDOWS else path


def shader(source):
    return write("s.glsl", source)


# What Zink and SwiftShader print. Zink's line comes in pieces, which processes can interleave.
DRIVER_WARNINGS = [
    r"WARNING: Some incorrect rendering might occur .*? base Zink requirements: ",
    r"feats\.features\.\w+ ",
    r"\S*/swiftshader/\S+ WARNING: .*\n",
]


def own_messages(text):
    """Leaves out the drivers' warnings, each with the end of its line."""
    lines = text.count("base Zink requirements")
    text = re.sub("|".join(DRIVER_WARNINGS), "", text)
    return re.sub(r"^\n", "", text, count=lines, flags=re.MULTILINE) if lines else text


def run(*args, status=0, env=None, binary=False, **options):
    result = subprocess.run(
        [GIMBAL, *map(str, args)],
        capture_output=True,
        timeout=120,
        stdin=subprocess.DEVNULL,
        env={**os.environ, **(env or {})},
        **options,
    )
    result.stderr = own_messages(result.stderr.decode())
    result.stdout = result.stdout if binary else result.stdout.decode()
    assert result.returncode == status, result.stderr
    return result


def fails(status, text, *args, **options):
    """Asserts the exit status, and that the error names its cause."""
    errors = run(*args, status=status, **options).stderr
    assert text in errors
    return errors


def document(*args, **options):
    return json.loads(run(*args, "--json", **options).stdout)


def cuts_loops(env=None):
    """Whether the default device ends a pixel's loops early, as llvmpipe did before Mesa 25."""
    info = document("info", env=env)
    device = next(each for each in info["devices"] if each.get("renderer") == info["renderer"])
    if "llvmpipe" not in device["renderer"]:
        return False
    return int(re.search(r"Mesa (\d+)\.", device["version"])[1]) < 25


def results(source, *args, status=1):
    """What `gimbal test` reports of each test in the source, by name."""
    report = document("test", write("a.test.glsl", source), *args, status=status)
    return {test["name"]: test for test in report["tests"]}


def probe(path, *args, pixel="0,0", size="8x8", **options):
    return document("probe", path, "--pixel", pixel, "--size", size, *args, **options)["value"]


def frames(path, width, height, *args, **options):
    """An array of frames, rows from the top, columns and RGB."""
    raw = run(
        "render", path, "-o", "-", "--size", f"{width}x{height}", *args, binary=True, **options
    ).stdout
    return np.frombuffer(raw, np.uint8).reshape(-1, height, width, 3).astype(int)


def picture(path):
    return np.asarray(Image.open(path)).astype(int)


def save_picture(name, rows):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.array(rows, np.uint8)).save(name)
    return name


def near(actual, expected, tolerance=1e-5):
    return np.abs(np.array(actual, float) - np.array(expected, float)).max() <= tolerance


def ffmpeg(*args):
    return subprocess.run(
        ["ffmpeg", "-v", "error", "-y", *map(str, args)],
        check=True,
        stdout=subprocess.PIPE,
        stdin=subprocess.DEVNULL,
    ).stdout


def streams(path):
    command = ["ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of", "json"]
    return json.loads(subprocess.check_output([*command, f"file:{path}"]))["streams"]


def toy_input(channel, kind, name="", identity="", **sampler):
    return {
        "channel": channel,
        "type": kind,
        "filepath": name,
        "id": identity,
        "sampler": {"filter": "nearest", "wrap": "clamp", "vflip": "true", **sampler},
    }


def toy_buffer(channel, index, **sampler):
    return toy_input(channel, "buffer", identity=BUFFER_IDS[index], **sampler)


def toy_pass(kind, code, *inputs, output=None):
    outputs = [] if output is None else [{"id": BUFFER_IDS[output], "channel": 0}]
    return {"type": kind, "code": code, "inputs": list(inputs), "outputs": outputs}


def toy_shader(*passes, name="Name"):
    return {"ver": "0.1", "info": {"id": name + "Id", "name": name}, "renderpass": list(passes)}


def toy(*passes, path="s.json"):
    return write(path, json.dumps(toy_shader(*passes)))


def wait_for(condition, what, seconds=30):
    """Returns the condition's first true value. The limit only ends a hang."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.01)
    return value


def preloading(source):
    """The environment that puts this C in front of the C library."""
    subprocess.run(["cc", "-shared", "-fPIC", "-o", "mock.so", write("mock.c", source)], check=True)
    return {
        "LD_PRELOAD": os.path.abspath("mock.so"),
        "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0",
    }


def cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()
    user_ticks, system_ticks = map(int, fields[11:13])
    return (user_ticks + system_ticks) / os.sysconf("SC_CLK_TCK")
