"""What a benchmark job is, and how a program is run for one."""
import json
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable

WIDTH, HEIGHT = 1280, 720


@dataclass
class Figure:
    value: float
    unit: str
    # For a job that measures several things: which one this is.
    detail: str = ""


@dataclass
class Job:
    name: str
    # Takes a Build, does the job once, and returns a list of Figure.
    measure: Callable
    # The same job for other programs. Each key is a Program, and each value takes that Program.
    peers: dict = field(default_factory=dict)


def milliseconds_since(start):
    return 1000 * (time.perf_counter() - start)


class Program:
    """An executable with a cache folder of its own, which the driver's cache is in too."""

    def __init__(self, name, path):
        self.name = name
        self.path = str(path)
        self.cache = os.path.abspath(tempfile.mkdtemp(prefix="cache-", dir="."))
        self.warmed_up = set()

    def cache_variables(self, cold):
        """A cold run gets an empty cache, and leaves the warm one as it was."""
        cache = tempfile.mkdtemp(dir=self.cache) if cold else self.cache
        return {"XDG_CACHE_HOME": cache, "MESA_SHADER_CACHE_DIR": cache}

    def run(self, command, cold=False, stdout=subprocess.PIPE, **variables):
        result = subprocess.run(
            [str(word) for word in command],
            env={**os.environ, **self.cache_variables(cold), **variables},
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=subprocess.PIPE,
            text=True,
        )
        if result.returncode != 0:
            raise RuntimeError(f"{' '.join(result.args)}\n{result.stderr}")
        return result.stdout

    def document(self, *args, cold=False):
        """Runs the program, and returns the JSON that it prints."""
        return json.loads(self.run([self.path, *args], cold))

    def time_and_memory(self, *args, cold=False):
        """Runs the program, and returns its wall time and its peak resident memory."""
        command = ["/usr/bin/time", "-f%M", "-o", "peak", self.path, *args]
        start = time.perf_counter()
        self.run(command, cold, stdout=subprocess.DEVNULL)
        elapsed = milliseconds_since(start)
        return [Figure(elapsed, "ms"), Figure(int(Path("peak").read_text()) / 1024, "MB")]

    def warm_up(self, *args):
        """Runs the program to fill the warm cache, unless it has already run with these arguments."""
        if args not in self.warmed_up:
            self.run([self.path, *args], stdout=subprocess.DEVNULL)
            self.warmed_up.add(args)


class Build(Program):
    """The gimbal in a meson build folder."""

    def __init__(self, name, folder):
        self.folder = Path(folder)
        super().__init__(name, self.folder / "gimbal")
