"""What each format costs to encode, with no drawing."""
import os
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from command_jobs import TEMPLATE
from measuring import Figure, Job

# The output's name, its bits a channel, and the format of the frames that it is made from.
FORMATS = {
    "raw pixels": ("-", 8, "png"),
    "PNG": ("%05d.png", 8, "png"),
    "PNG of 16 bits": ("%05d.png", 16, "exr"),
    "JPEG": ("%05d.jpg", 8, "png"),
    "EXR": ("%05d.exr", 8, "exr"),
    "MP4": ("0.mp4", 8, "png"),
    "WebM": ("0.webm", 8, "png"),
    "ProRes": ("0.mov", 8, "png"),
    "GIF": ("0.gif", 8, "png"),
}
FRAME_COUNTS = {"png": 30, "exr": 6}


def drawn_frames(build, extension):
    """The template as the camera circles it. Every build is given the same frames."""
    folder = Path(f"drawn-{extension}").resolve()
    if not folder.exists():
        folder.mkdir()
        scene = [TEMPLATE, "--size=1920x1080", "--turntable=20"]
        output = ["--frames", FRAME_COUNTS[extension], "-o", folder / f"%02d.{extension}"]
        build.run([build.path, "render", *scene, *output])
    return sorted(folder.iterdir())


def cpu_time_of_children():
    times = os.times()
    return 1000 * (times.children_user + times.children_system)


def encode(output, bits, source, build):
    frames = drawn_frames(build, source)
    command = [build.folder / "tests/bench-encoders", output, str(bits), *frames]
    with tempfile.TemporaryDirectory(dir=".") as folder:
        before = cpu_time_of_children()
        result = subprocess.run(command, cwd=folder, capture_output=True, check=True)
        elapsed = cpu_time_of_children() - before - float(result.stderr)
        size = len(result.stdout) + sum(path.stat().st_size for path in Path(folder).iterdir())
    return [Figure(elapsed / len(frames), "ms"), Figure(size / len(frames) / 1000, "kB a frame")]


def encoders(options):
    for name, arguments in FORMATS.items():
        yield Job(f"encode a 1080p frame as {name}", partial(encode, *arguments))


PARTS = [encoders]
