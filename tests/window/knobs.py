"""What the tests of OSC and MIDI share."""
import shlex
from pathlib import Path

from support import img, shader, wait_for
from weston import SCALE

PARAMETERS = """
uniform float speed = 1.; // range 0 4
uniform vec3 tint = vec3(0, 0, 1); // color
"""


def tinted(declarations="", uses="0."):
    """Its colour is `tint` for as long as `speed` is 1."""
    return shader(PARAMETERS + declarations + img(f"o = vec4(tint * speed, {uses});"))


def settings(view):
    """The parameters that have been set, as text by name."""
    view.key("c")
    words = shlex.split(view.next("view")["message"])
    return dict(value.split("=") for option, value in zip(words, words[1:]) if option == "--set")


def has(view, expected):
    wait_for(lambda: settings(view) == expected, expected)


def said(view, kind):
    return [event["message"] for event in view.seen if event["event"] == kind]


def note(view, start):
    """Waits for a note that starts so."""
    while not (text := view.next("note")["message"]).startswith(start):
        pass
    return text


def point_at(view, label):
    """Only the top of the window is searched, since a message below may name the parameter too."""
    view.open_controls()
    x, y = wait_for(lambda: view.find(label, view.grab()[: 200 * SCALE]), label).middle
    # On Wayland, GLFW learns where the pointer is only once that moves within the window.
    view.xdotool("mousemove", x + 2, y, "sleep", 0.1, "mousemove", x, y)


def learn(view, name):
    """Presses L until the overlay has seen the pointer."""

    def is_asked():
        view.key("l")
        text = view.next("note")["message"]
        if text.startswith("move a knob") and not text.startswith(f"move a knob for {name};"):
            view.key("Escape")
            note(view, "stopped learning")
        return text.startswith(f"move a knob for {name};")

    wait_for(is_asked, f"the request for a knob for {name}")


def sockets(view):
    """The local addresses of its UDP and TCP sockets, as the kernel lists them."""
    held = {link.resolve().name for link in Path(f"/proc/{view.process.pid}/fd").iterdir()}
    tables = [path for name in ("udp", "tcp") for path in Path("/proc/net").glob(name + "*")]
    rows = [line.split() for path in tables for line in path.read_text().splitlines()[1:]]
    return [row[1] for row in rows if f"socket:[{row[9]}]" in held]
