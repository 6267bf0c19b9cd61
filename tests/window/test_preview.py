"""The window follows an editor's unsaved text, through the real language server."""
import contextlib
import json
import os
import signal
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
from editor import Editor, edited, framed, position_of, uri
from screen import BLUE, GREEN, RED, WHITE, Window, environment, scaled
from support import GIMBAL, NO_GL, img, shader, wait_for, write

SIZE = scaled(400, 300)
START = {"line": 0, "character": 0}


def flat(color):
    return img("o = vec4({}, {}, {}, 255) / 255.;".format(*color))


def previews():
    """The ids of the previews that run in this test's folder."""
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            is_ours = (folder / "cwd").readlink() == Path.cwd()
            if is_ours and b"--unsaved" in (folder / "cmdline").read_bytes():
                found.append(int(folder.name))
    return found


def execute(*arguments, command="gimbal.preview"):
    return "workspace/executeCommand", {"command": command, "arguments": arguments}


def actions(editor, name, **context):
    params = {
        "textDocument": {"uri": uri(name)},
        "range": {"start": START, "end": START},
        "context": {"diagnostics": [], **context},
    }
    return editor.request("textDocument/codeAction", params)


def received(editor, method):
    while True:
        for message in editor.others:
            if message.get("method") == method:
                editor.others.remove(message)
                return message
        editor.receive()


def shown_message(editor):
    return received(editor, "window/showMessage")["params"]["message"]


class Preview(Window):
    """A window that the server opens, for the code action that it offers."""

    def __init__(self, display, editor, name, *more):
        self.display, self.size = display, SIZE
        (action,) = actions(editor, name, only=["source"])
        command = action["command"]
        options = ["--size", "{}x{}".format(*SIZE), *more]
        editor.request(*execute(*command["arguments"], *options, command=command["command"]))
        (pid,) = wait_for(previews, "the preview to start")
        self.process = SimpleNamespace(pid=pid)
        self.park_pointer()
        self.focus()


@pytest.fixture
def start(display):
    """Starts servers, and checks at the end that each quits cleanly and leaves no window."""
    started = []

    def start_server(*args, env=None, **workspace):
        started.append(Editor(*args, env=env or environment(display)))
        can = started[-1].initialize(
            {"workspace": {"inlayHint": {"refreshSupport": True}, **workspace}}
        )
        assert can["executeCommandProvider"]["commands"] == ["gimbal.preview", "gimbal.show"]
        return started[-1]

    yield start_server
    for editor in started:
        if editor.process.poll() is None:
            editor.quit()
    wait_for(lambda: not previews(), "the preview to end with its server")


def test_the_picture_follows_typing_and_outlasts_a_slip(display, start):
    shader(flat(WHITE))
    editor = start()
    editor.open("s.glsl", flat(RED))
    view = Preview(display, editor, "s.glsl")
    view.shows(RED)
    editor.open("s.glsl", flat(GREEN).replace("255.", "mistyped"))
    view.reads("mistyped")
    view.shows(RED)
    editor.open("s.glsl", flat(GREEN))
    view.shows(GREEN)
    assert Path("s.glsl").read_text() == flat(WHITE)

    editor.close("s.glsl")
    view.shows(WHITE)
    shader(flat(BLUE))
    view.shows(BLUE)


def test_includes_and_buffers_follow_and_open_the_shader_that_uses_them(display, start):
    write("a.glsl", flat(RED))
    write("lib dir/real.glsl", "vec4 extra = vec4(0);\n")
    os.symlink("real.glsl", "lib dir/c.glsl")
    mixed = img("o = texelFetch(iChannel0, ivec2(p), 0) + extra * GAIN;")
    shader('#iChannel0 "file://a.glsl"\n#include "c.glsl"\n' + mixed)
    editor = start("-I", "lib dir", "-D", "GAIN=1.")
    editor.open("a.test.glsl", '#include "c.glsl"\nvoid test_a() { expect(extra.x == 0.); }\n')
    editor.open("lib dir/c.glsl", "vec4 extra = vec4(0, 1, 1, 0);\r\n")
    view = Preview(display, editor, "lib dir/c.glsl")
    view.shows(WHITE)
    editor.close("lib dir/c.glsl")
    view.shows(RED)
    editor.open("a.glsl", flat(BLUE))
    view.shows(BLUE)


@pytest.mark.parametrize("name", ["new é $x.glsl", "untitled:Untitled-1"])
def test_a_buffer_needs_no_file(display, start, name):
    editor = start()
    editor.open(name, flat(GREEN))
    Preview(display, editor, name).shows(GREEN)


def test_a_window_that_does_not_read_never_stalls_the_server(display, start):
    editor = start()
    editor.open("s.glsl", flat(RED))
    view = Preview(display, editor, "s.glsl")
    view.shows(RED)
    padding = "//" + "x" * 200_000 + "\n"

    def type_while_stopped(colors):
        os.kill(view.process.pid, signal.SIGSTOP)
        for color in colors:
            editor.open("s.glsl", padding + flat(color))
            assert editor.diagnostics("s.glsl") == []

    try:
        type_while_stopped([[n, 0, 0] for n in range(20)] + [GREEN])
        os.kill(view.process.pid, signal.SIGCONT)
        view.shows(GREEN)
        type_while_stopped([RED, BLUE])
        editor.quit()
    finally:
        os.kill(view.process.pid, signal.SIGCONT)


def test_a_shader_has_one_window_which_ends_with_a_killed_server(display, start):
    editor = start()
    editor.open("s.glsl", flat(RED))
    view = Preview(display, editor, "s.glsl")
    view.shows(RED)
    editor.request(*execute(uri("s.glsl")))
    assert shown_message(editor) == "The preview of s.glsl is already open"
    assert previews() == [view.process.pid]

    view.key("ctrl+q")
    wait_for(lambda: not Path(f"/proc/{view.process.pid}").exists(), "the window to close")
    editor.open("s.glsl", flat(BLUE))
    Preview(display, editor, "s.glsl").shows(BLUE)
    editor.process.kill()
    editor.process.wait()


def test_the_editor_is_told_why_no_window_opens(start):
    editor = start(env={**NO_GL, "WAYLAND_DISPLAY": "nonexistent"})
    editor.open("s.glsl", flat(RED))
    assert actions(editor, "s.glsl", only=["quickfix"]) == []
    editor.request(*execute(uri("s.glsl"), "--no-such-option"))
    assert "--no-such-option" in shown_message(editor)
    editor.request(*execute(uri("s.glsl")))
    assert "with no display" in shown_message(editor)
    for request, reason in [
        (execute(), "takes strings"),
        (execute(uri("s.glsl"), 7), "takes strings"),
        (execute(uri("other.glsl")), "other.glsl"),
        (execute(uri("s.glsl"), command="other"), "no command 'other'"),
    ]:
        assert reason in editor.exchange(*request)["error"]["message"]


def show_action(editor, marked):
    """For the cursor at a '‸', or the selection between two."""
    text = marked.replace("‸", "")
    editor.open("s.glsl", text)
    start = position_of(text, marked.index("‸"))
    end = position_of(text, marked.rindex("‸") - marked.count("‸") + 1)
    params = {
        "textDocument": {"uri": uri("s.glsl")},
        "range": {"start": start, "end": end},
        "context": {"diagnostics": [], "only": ["source.show"]},
    }
    return next(iter(editor.request("textDocument/codeAction", params)), None)


def test_the_expression_is_the_one_at_the_cursor_or_the_selection(start):
    editor = start()
    for body, expression in [
        ("o.x = 2. * ‸p.y;", "p"),
        ("o.x = 2. * p.y‸;", "p.y"),
        ("o.x = len‸gth(p * (1. + o.x)) + 1.;", "length(p * (1. + o.x))"),
        ("if (true)abs(p).‸x;", "abs(p).x"),
        ("o.x = ‸2. * p.y‸;", "2. * p.y"),
    ]:
        assert show_action(editor, img(body))["title"] == f"Show {expression} as a picture"
    assert show_action(editor, img("ret‸urn;")) is None
    command = show_action(editor, "float ‸a;\n" + flat(RED))["command"]
    refusal = editor.exchange(*execute(*command["arguments"], command=command["command"]))
    assert "has no statement" in refusal["error"]["message"]


def test_the_preview_shows_an_expression_and_gives_the_pinned_values(display, start):
    def source(blue):
        return img(f"\r\no = vec4(1);  // é😀\r\nif (p.x > 0.) o.xyz = vec3(0, 0, {blue});\r\n")

    def hints():
        whole = {"start": START, "end": {"line": 9, "character": 0}}
        params = {"textDocument": {"uri": uri("s.glsl")}, "range": whole}
        return editor.request("textDocument/inlayHint", params)

    editor = start()
    editor.open("s.glsl", source(0))
    view = Preview(display, editor, "s.glsl")
    command = show_action(editor, source(-3).replace("xyz", "x‸yz"))["command"]
    editor.request(*execute(*command["arguments"], command=command["command"]))
    view.reads("after s.glsl:3")
    view.shows([255, 255, 0])
    editor.request(*execute(uri("s.glsl"), command="gimbal.show"))
    view.shows([0, 0, 0])

    assert hints() == []
    view.key("i")
    view.click(*scaled(20, 280))
    first = next(hint for hint in wait_for(hints, "the hints") if hint["position"]["line"] == 1)
    assert first["label"] == "o = vec4(1.0, 1.0, 1.0, 1.0)"
    assert first["position"]["character"] == 20
    editor.open("s.glsl", source(5))
    wait_for(lambda: any("0.0, 5.0" in hint["label"] for hint in hints()), "the edit")
    assert "workspace/inlayHint/refresh" in [message.get("method") for message in editor.others]
    view.key("ctrl+q")
    wait_for(lambda: not hints(), "the hints to go with the window")


def line(text):
    return json.dumps({"s.glsl": text}) + "\n"


def test_a_burst_on_standard_input_does_not_queue_up(window):
    reader, writer = os.pipe()
    with open(reader) as theirs, open(writer, "w") as pipe:
        print(line(flat(RED)), end="", file=pipe, flush=True)
        view = window("s.glsl", "--unsaved", stdin=theirs)
        view.shows(RED)
        pipe.writelines(line(flat([n % 250, n // 250, 0])) for n in range(2000))
        print(line(flat(GREEN)), end="", file=pipe, flush=True)
        view.shows(GREEN)
    assert view.process.wait(60) == 0
    events = list(iter(view.events.get, None))
    assert sum(event["event"] == "reload" for event in events) < 100


@pytest.mark.parametrize(
    "text, reason",
    [
        ("", "standard input has no line"),
        ("[]\n", "a line is not a JSON object"),
        (line(7), "'s.glsl' has neither a string nor null"),
        ('{"show": {"line": 1}}\n', "'show' needs an expression and a line"),
        (line(flat(RED)) + "{\n", "a line is not JSON"),
    ],
)
def test_a_bad_line_ends_the_window(display, text, reason):
    result = subprocess.run(
        [GIMBAL, "run", "s.glsl", "--unsaved"],
        input=text,
        text=True,
        capture_output=True,
        env=environment(display),
        timeout=120,
    )
    assert result.returncode == 2
    assert "--unsaved: " + reason in result.stderr


def test_tuning_goes_to_the_editor_as_an_edit_and_not_to_the_disk(display, start):
    text = "/* \U0001f600 */ uniform float gain = 0.;\r\n" + img("o.x = gain;")
    shader(flat(WHITE))
    editor = start(applyEdit=True, workspaceEdit={"documentChanges": True})
    editor.open("s.glsl", text)
    view = Preview(display, editor, "s.glsl", "--set", "gain=1")
    view.shows(RED)
    view.key("ctrl+s")
    request = received(editor, "workspace/applyEdit")
    (change,) = request["params"]["edit"]["documentChanges"]
    assert change["textDocument"] == {"uri": uri("s.glsl"), "version": editor.versions["s.glsl"]}
    assert edited(text, change["edits"]) == text.replace("0.;", "1.0;")
    editor.write(framed({"id": request["id"], "result": {"applied": False}}))
    assert "did not take" in shown_message(editor)

    editor.open("s.glsl", "half typed " + text)
    view.reads("s.glsl:1")
    view.key("ctrl+s")
    assert "has changed since the preview loaded it" in shown_message(editor)
    assert Path("s.glsl").read_text() == flat(WHITE)
