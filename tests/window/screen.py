"""The real window, under a display that the caller provides."""
import contextlib
import itertools
import json
import os
import queue
import signal
import subprocess
import tempfile
import threading
import time
from pathlib import Path

import numpy as np
import weston
import Xlib.display
from lettering import Box, find_text
from PIL import ImageGrab
from support import GIMBAL, ROOT, cpu_seconds, near, wait_for
from weston import IS_WAYLAND, PLATFORM, SCALE, SCREEN
from Xlib import Xutil

RED, GREEN, BLUE, WHITE = [255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 255]
IS_WINE = "wine" in PLATFORM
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
            "{}x{}x24".format(*SCREEN),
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


@contextlib.contextmanager
def private_desktop():
    """Gives the name of an X display, which holds weston if the tests are for Wayland."""
    if IS_WINE:
        # All of wine's programs share one desktop, on the display where the first began.
        yield os.environ["DISPLAY"]
        return
    with private_display() as display:
        with weston.desktop(display) if IS_WAYLAND else contextlib.nullcontext():
            yield display


def environment(display):
    """For a gimbal that is to open its window on the desktop."""
    inherited = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    desktop = weston.client_environment(display) if IS_WAYLAND else {"DISPLAY": display}
    return {**inherited, **desktop, "ALSA_CONFIG_PATH": NO_SOUND}


def scaled(width, height):
    """The size in pixels that gives the overlay this much room."""
    return width * SCALE, height * SCALE


def ink(pixels, box):
    """Which of the box's pixels are light."""
    return box.crop(pixels).mean(axis=2) > 140


class Window:
    """Its picture is kept at the screen's top left. Sizes and places are in pixels."""

    def __init__(self, display, *args, size=(200, 150), env=None, stdin=subprocess.DEVNULL):
        self.display, self.size, self.seen = display, size, []
        self.env = {**environment(display), **(env or {})}
        self.errors = tempfile.TemporaryFile("w+")
        self.process = subprocess.Popen(
            [GIMBAL, "run", "--json", "--size", "{}x{}".format(*size), *map(str, args)],
            env=self.env,
            stdin=stdin,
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
        self.park_pointer()
        self.first = self.next("reload")
        self.focus()

    def park_pointer(self):
        self.xdotool("mousemove", SCREEN[0] - 1, SCREEN[1] - 1)

    def focus(self):
        if IS_WAYLAND:
            self.border = weston.move_to_corner(self.display, self.xdotool, self.size)
            self.park_pointer()
            return
        self.id = self.xdotool(
            "search", "--sync", "--onlyvisible", "--pid", self.process.pid
        ).split()[0]
        self.xdotool("windowmove", self.id, 0, 0, "windowfocus", "--sync", self.id)

    def xdotool(self, *words):
        env = {**os.environ, "DISPLAY": self.display}
        return subprocess.check_output(
            ["xdotool", *map(str, words)], env=env, text=True, timeout=60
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
        if IS_WAYLAND:
            corner = np.subtract(self.size, 8)
            weston.drag_with_super(self.xdotool, 3, corner, np.subtract((width, height), self.size))
            weston.wait_for_picture(self.display, (width, height), self.border)
        else:
            self.xdotool("windowsize", "--sync", self.id, width, height)
        self.size = (width, height)

    @contextlib.contextmanager
    def hidden(self):
        """On Wayland it is left on another workspace, and on X11 minimised."""
        if IS_WAYLAND:
            # A busy weston can miss the keys.
            wait_for(
                lambda: self.key("super+F2") or not weston.window_box(self.display),
                "the other workspace",
            )
        else:
            self.set_state(Xutil.IconicState)
        try:
            yield
        finally:
            if IS_WAYLAND:
                self.key("super+F1")
                if self.process.poll() is None:
                    weston.wait_for_picture(self.display, self.size, self.border)
                    # GLFW learns where the pointer is only once that moves within the window.
                    self.xdotool("mousemove", 60, 60, "sleep", 0.1)
            else:
                self.set_state(Xutil.NormalState)

    def set_state(self, state):
        """Does what an X window manager does to minimise a window or restore it."""
        with contextlib.closing(Xlib.display.Display(self.display)) as server:
            window = server.create_resource_object("window", int(self.id))
            window.set_wm_state(state=state, icon=0)
            if state == Xutil.IconicState:
                window.unmap()
            else:
                window.map()
            server.sync()

    def find(self, text, pixels=None):
        """Where the overlay says this, or None."""
        pixels = self.grab() if pixels is None else pixels
        rows, columns = np.floor_divide(pixels.shape[:2], SCALE)
        units = pixels.reshape(rows, SCALE, columns, SCALE, 3).mean(axis=(1, 3))
        box = find_text(units, text)
        return box and Box(*(SCALE * length for length in box))

    def reads(self, text):
        """Waits for the overlay to say this, and returns where."""
        return wait_for(lambda: self.find(text), f"the text '{text}'")

    def click(self, x, y):
        """Wait for its effect before the next, since the overlay sees one click in a frame."""
        self.xdotool("mousemove", x, y, "click", 1)

    def press(self, label):
        self.click(*self.reads(label).middle)

    def open_controls(self):
        """Does nothing if they are open. The window must be large enough to have its bar."""

        def in_corner(height, *texts):
            pixels = self.grab()[: height * SCALE, : 320 * SCALE]
            return any(self.find(text, pixels) for text in texts)

        wait_for(lambda: in_corner(42, "Collapse", "Controls"), "the bar")
        if button := self.find("Controls", self.grab()[: 42 * SCALE, : 320 * SCALE]):
            self.click(*button.middle)
            # Until they show, the wheel and clicks there would reach the picture.
            wait_for(lambda: in_corner(150, "Parameters", "Time"), "the controls")

    def scroll_to(self, text, point):
        """Turns the wheel at that point, down and then up, until the text shows in a panel at the
        window's left. Returns where."""
        buttons = itertools.cycle([5] * 12 + [4] * 12)

        def still_place():
            before = self.grab()
            box = self.find(text, before[:, : 480 * SCALE])
            # A panel that is still scrolling would take the text from under a click.
            if box and (ink(before, box) == ink(self.grab(), box)).mean() > 0.98:
                return box
            return None

        def look_and_scroll():
            deadline = time.monotonic() + 0.3
            while time.monotonic() < deadline:
                if box := still_place():
                    return box
            self.xdotool("mousemove", *point, "click", next(buttons))
            return None

        return wait_for(look_and_scroll, f"the text '{text}'", 60)

    def control(self, label):
        """Opens the controls, scrolls to this label, and returns where it is. Its section must
        be open."""
        self.open_controls()
        return self.scroll_to(label, scaled(12, 90))

    def press_control(self, label):
        self.click(*self.control(label).middle)

    def type_into(self, label, number):
        """Types into the first field of the label's row."""
        box = self.control(label)
        # A short number is at the left of its field only while it is being typed.
        start = Box(18 * SCALE, box.top, 8 * SCALE, box.height)
        self.xdotool("mousemove", 60 * SCALE, box.middle[1], "keydown", "ctrl", "click", 1)
        wait_for(lambda: ink(self.grab(), start).any(), f"the field of '{label}'")
        self.xdotool("keyup", "ctrl", "type", number)
        # The overlay sees a key only if it is down during a frame.
        self.xdotool("keydown", "Return")
        wait_for(lambda: not ink(self.grab(), start).any(), "the field to close")
        self.xdotool("keyup", "Return")

    def slide_to_end(self, label):
        """A slider ends just before its label."""
        box = self.control(label)
        self.click(box.left - box.height // 2, box.middle[1])

    def drag(self, start, end, button=1):
        self.xdotool("mousemove", *start, "mousedown", button, "mousemove", *end, "mouseup", button)

    def view(self, key="c"):
        """The options that the C key prints, by name."""
        self.key(key)
        words = self.next("view")["message"].split()
        return dict(zip(words[::2], words[1::2]))

    def cpu_seconds(self):
        return cpu_seconds(self.process.pid)

    def rests(self):
        """Waits for it to use under a twentieth of a core."""

        def is_idle():
            before = self.cpu_seconds()
            time.sleep(1)
            return self.cpu_seconds() - before < 1 / 20

        wait_for(is_idle, "the window to rest")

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
        # Wine passes SIGINT on as Ctrl-C, and kills a program outright for SIGTERM.
        self.process.send_signal(signal.SIGINT if IS_WINE else signal.SIGTERM)
        try:
            assert self.process.wait(60) == 0, self.stderr()
        finally:
            self.process.kill()


def numbers(text):
    return [float(part) for part in text.split(",")]
