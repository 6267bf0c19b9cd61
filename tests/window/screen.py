"""The real window, under a display that the caller provides."""
import contextlib
import json
import os
import queue
import subprocess
import tempfile
import threading
from pathlib import Path

import numpy as np
from lettering import find_text
from PIL import ImageGrab
from support import GIMBAL, ROOT, near, wait_for

RED, GREEN, BLUE, WHITE = [255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 255]
NO_SOUND = str(ROOT / "tests/window/no-sound.conf")


@contextlib.contextmanager
def private_display():
    reader, writer = os.pipe()
    server = subprocess.Popen(
        [
            "Xvfb",
            "-displayfd",
            str(writer),
            "-screen",
            "0",
            "1400x900x24",
            "-nolisten",
            "tcp",
            "-noreset",
        ],
        pass_fds=[writer],
        stderr=subprocess.DEVNULL,
    )
    os.close(writer)
    try:
        with os.fdopen(reader) as pipe:
            yield ":" + pipe.readline().strip()
    finally:
        server.terminate()
        server.wait()


class Window:
    def __init__(self, display, *args, size=(200, 150), env=None):
        self.display, self.size, self.seen = display, size, []
        self.env = {**os.environ, "DISPLAY": display, "ALSA_CONFIG_PATH": NO_SOUND, **(env or {})}
        self.errors = tempfile.TemporaryFile("w+")
        self.process = subprocess.Popen(
            [GIMBAL, "run", "--json", "--size", "{}x{}".format(*size), *map(str, args)],
            env=self.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=self.errors,
            text=True,
        )
        self.events = queue.Queue()
        threading.Thread(target=self.read_events, daemon=True).start()

    def read_events(self):
        for line in self.process.stdout:
            self.events.put(json.loads(line))
        self.events.put(None)

    def attach(self):
        self.xdotool("mousemove", 1399, 899)
        self.first = self.next("reload")
        self.focus()

    def focus(self):
        self.id = self.xdotool(
            "search", "--sync", "--onlyvisible", "--pid", self.process.pid
        ).split()[0]
        self.xdotool("windowmove", self.id, 0, 0, "windowfocus", "--sync", self.id)

    def xdotool(self, *words):
        return subprocess.check_output(
            ["xdotool", *map(str, words)], env=self.env, text=True, timeout=60
        )

    def stderr(self):
        return os.pread(self.errors.fileno(), 1 << 20, 0).decode()

    def next(self, kind):
        while event := self.events.get(timeout=60):
            self.seen.append(event)
            if event["event"] == kind:
                return event
        raise AssertionError("the window closed: " + self.stderr())

    def grab(self):
        return np.asarray(
            ImageGrab.grab((0, 0, *self.size), xdisplay=self.display).convert("RGB")
        ).astype(int)

    def color(self):
        """Above the middle, clear of the bar and of the error panel."""
        return self.grab()[self.size[1] // 3, self.size[0] * 3 // 4].tolist()

    def shows(self, color):
        wait_for(lambda: near(self.color(), color, 1), f"the colour {color}")

    def key(self, *keys):
        self.xdotool("key", *keys)

    def resize(self, width, height):
        self.xdotool("windowsize", "--sync", self.id, width, height)
        self.size = (width, height)

    def reads(self, text):
        """Waits for the overlay to say this, and returns where."""
        return wait_for(lambda: find_text(self.grab(), text), f"the text '{text}'")

    def click(self, x, y):
        """Wait for its effect before the next, since the overlay sees one click in a frame."""
        self.xdotool("mousemove", x, y, "click", 1)

    def press(self, label):
        self.click(*self.reads(label).middle)

    def slide_to_end(self, label):
        """A slider ends just before its label."""
        box = self.reads(label)
        self.click(box.left - box.height // 2, box.middle[1])

    def drag(self, start, end, button=1):
        self.xdotool("mousemove", *start, "mousedown", button, "mousemove", *end, "mouseup", button)

    def view(self, key="c"):
        """The options that the C key prints, by name."""
        self.key(key)
        words = self.next("view")["message"].split()
        return dict(zip(words[::2], words[1::2]))

    def cpu_ticks(self):
        with open(f"/proc/{self.process.pid}/stat") as stat:
            return sum(map(int, stat.read().rsplit(")", 1)[1].split()[11:13]))

    def holdings(self):
        """File watches, threads and resident bytes."""
        folder = Path(f"/proc/{self.process.pid}")
        watches = 0
        for descriptor in (folder / "fdinfo").iterdir():
            # Caches are written in the background, so a listed file may be closed by now.
            with contextlib.suppress(FileNotFoundError):
                watches += descriptor.read_text().count("inotify wd")
        return (
            watches,
            len(list(folder.glob("task/*"))),
            int((folder / "statm").read_text().split()[1]) * 4096,
        )

    def close(self):
        self.process.terminate()
        try:
            assert self.process.wait(60) == 0, self.stderr()
        finally:
            self.process.kill()


def numbers(text):
    return [float(part) for part in text.split(",")]
