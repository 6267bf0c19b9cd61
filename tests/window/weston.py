"""A Wayland desktop that fills an X display, so that xdotool and screenshots work as on X11.

GIMBAL_PLATFORM chooses it: "wayland", or "wayland scale2" for a dense screen.
"""
import contextlib
import os
import shutil
import struct
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import Xlib.display
from PIL import ImageGrab
from support import wait_for

PLATFORM = os.environ.get("GIMBAL_PLATFORM", "").split()
IS_WAYLAND = "wayland" in PLATFORM
# Pixels to a window unit.
SCALE = 2 if "scale2" in PLATFORM else 1
SCREEN = (1400, 900) if SCALE == 1 else (1880, 1480)
# With no panel at the bottom, weston keeps small windows from the top. It lies below the screen.
PANEL_HEIGHT = 32 * SCALE if IS_WAYLAND else 0
FULL_SCREEN = (SCREEN[0], SCREEN[1] + PANEL_HEIGHT)
# Of the frame that GLFW draws where there is no libdecor, in window units.
GLFW_BORDER = 4
# Weston's shell ends if one of its own is missing.
CURSORS = """default left_ptr text xterm grabbing hand1 watch dnd-move dnd-copy dnd-none
top_side bottom_side left_side right_side
top_left_corner top_right_corner bottom_left_corner bottom_right_corner"""
# A second screen, twice as dense, lies out of sight to the right.
CONFIG = f"""
[shell]
background-color=0xffc80064
panel-position=bottom
locking=false
startup-animation=none
close-animation=none
num-workspaces=2

[output]
name=X1
mode={FULL_SCREEN[0] // SCALE}x{FULL_SCREEN[1] // SCALE}
scale={SCALE}

[output]
name=X2
mode=128x128
scale={2 * SCALE}
"""


def folder_of(display):
    return Path(tempfile.gettempdir()) / f"gimbal-weston-{os.getuid()}-{display[1:]}"


def client_environment(display):
    folder = str(folder_of(display))
    return {
        "WAYLAND_DISPLAY": "weston",
        "XDG_RUNTIME_DIR": folder,
        "XCURSOR_PATH": folder,
        "XCURSOR_THEME": "clear",
    }


def write_clear_cursors(theme):
    """Weston draws the pointer into the screen, where it would cover what a test looks at."""
    side, image_type = 2, 0xFFFD0002
    header = struct.pack("<4s6I", b"Xcur", 16, 0x10000, 1, image_type, side, 28)
    image = struct.pack("<9I", 36, image_type, side, 1, side, side, 0, 0, 0) + bytes(4 * side**2)
    (theme / "cursors").mkdir(parents=True, exist_ok=True)
    for name in CURSORS.split():
        (theme / "cursors" / name).write_bytes(header + image)


def window_pixels(display):
    """Where the screen is neither the background nor a shadow on it."""
    red, green, blue = np.asarray(ImageGrab.grab(xdisplay=display), np.int16).T[:3]
    return ((green != 0) | (blue < 20) | (abs(red - 2 * blue) > 3)).T


def window_box(display):
    """The left, top, width and height of the one window with its frame, or None."""
    covered = window_pixels(display)
    columns, rows = np.flatnonzero(covered.any(axis=0)), np.flatnonzero(covered.any(axis=1))
    if not len(rows):
        return None
    return columns[0], rows[0], columns[-1] + 1 - columns[0], rows[-1] + 1 - rows[0]


def move_second_screen_away(display):
    """Each of weston's screens is an X window. Says whether both were there."""
    with contextlib.closing(Xlib.display.Display(display)) as server:
        screens = server.screen().root.query_tree().children
        if len(screens) < 2:
            return False
        min(screens, key=lambda screen: screen.get_geometry().width).configure(x=SCREEN[0])
        server.sync()
        return True


def align_pointers(display):
    """Weston moves its pointer by the steps that X's takes, and learns where that is only when it
    enters a screen. It enters again when a window that covered the screen closes."""
    with contextlib.closing(Xlib.display.Display(display)) as server:
        cover = server.screen().root.create_window(0, 0, *SCREEN, 0, server.screen().root_depth)
        cover.map()
        cover.destroy()
        server.sync()


@contextlib.contextmanager
def desktop(display):
    folder = folder_of(display)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(mode=0o700)
    write_clear_cursors(folder / "clear")
    (folder / "weston.ini").write_text(CONFIG)
    environment = {**os.environ, **client_environment(display), "DISPLAY": display}
    del environment["WAYLAND_DISPLAY"]
    # That is for gimbal's GLFW, and may hold other libraries that weston was not built with.
    environment.pop("LD_LIBRARY_PATH", None)
    server = subprocess.Popen(
        ["weston", "--backend=x11-backend.so", "--use-pixman", "--socket=weston", "--idle-time=0"]
        + [f"--config={folder}/weston.ini", f"--log={folder}/log", "--output-count=2"],
        env=environment,
    )

    def is_up():
        assert server.poll() is None, (folder / "log").read_text()
        return move_second_screen_away(display) and not window_box(display)

    try:
        wait_for(is_up, "weston's background")
        align_pointers(display)
        yield
    finally:
        server.terminate()
        server.wait()
        shutil.rmtree(folder)


def drag_with_super(xdotool, button, start, offset):
    """Weston moves a window with the left button, and resizes it with the right."""
    end = np.add(start, offset)
    xdotool("mousemove", *start, "keydown", "super", "mousedown", button, "mousemove", *end)
    xdotool("mouseup", button, "keyup", "super")


def move_to_corner(display, xdotool, size):
    """Puts the picture's top left at the screen's, once it has this size in pixels."""

    def grab_and_move(box, offset):
        left, top, width, height = box
        drag_with_super(xdotool, 1, (left + width // 2, top + height - 8), offset)

    def whole_box():
        """The frame is as wide at the sides as below. It may begin off the screen."""
        box = window_box(display)
        if not box:
            return None
        left, top, width, height = box
        if min(left, top) == 0 or left + width == SCREEN[0] or top + height == SCREEN[1]:
            grab_and_move(box, (60 - left, 60 - top))
            return None
        return box if width - size[0] in (0, 2 * GLFW_BORDER * SCALE) else None

    box = wait_for(whole_box, f"a window of {size} pixels")
    left, top, width, height = box
    border = (width - size[0]) // 2
    grab_and_move(box, (-left - border, -(top + height - border - size[1])))
    wait_for_picture(display, size, border)
    return border


def wait_for_picture(display, size, border):
    box = (0, 0, size[0] + border, size[1] + border)
    wait_for(lambda: window_box(display) == box, f"a picture of {size} pixels in the corner")
