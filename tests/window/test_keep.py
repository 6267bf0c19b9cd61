"""Nothing tuned in the window is lost: write-back, presets, and the options printed at the end."""
import json
import os
import shlex
import subprocess
from pathlib import Path

from screen import BLUE, GREEN, RED, environment, scaled
from support import GIMBAL, frames, img, preloading, shader, write
from test_input import drop

LARGE = scaled(800, 600)
YELLOW = [255, 255, 0]
CONTROLS = "uniform float gain = 0.; // range 0 1 step 0.5\nuniform bool enabled;\n"
SOURCE = CONTROLS + img("o = vec4(gain, enabled, 0, 1);")
GREEN_LOOK = "gimbal preset 1\nset enabled=1\n"


def unsaved_on_quitting(view):
    view.key("ctrl+q")
    assert view.process.wait(60) == 0
    return [
        event["message"] for event in iter(view.events.get, None) if event["event"] == "unsaved"
    ]


def test_a_key_writes_the_tuning_through_a_link_and_keeps_the_mode(window):
    text = "#pragma gimbal camera --orbit 0,0,10\r\nuniform vec3 iEye;\r\n" + SOURCE.replace(
        "0, 1)", "iEye.z < 9.5, 1)"
    )
    real = Path(write("my files/real.glsl", text))
    real.chmod(0o640)
    os.symlink(real, "s.glsl")
    view = window("s.glsl", size=LARGE)
    view.slide_to_end("gain")
    view.shows(RED)
    view.xdotool("mousemove", *scaled(700, 300), "click", 4)
    view.shows([255, 0, 255])
    view.key("ctrl+s")
    assert view.next("written")["message"] == "gain, the camera in s.glsl"
    assert view.next("reload")["ok"]
    assert real.read_bytes().decode() == text.replace("= 0.;", "= 1.0;").replace(",10", ",9")
    assert Path("s.glsl").is_symlink() and real.stat().st_mode & 0o777 == 0o640
    assert unsaved_on_quitting(view) == []


def test_a_file_edited_meanwhile_is_kept_and_so_is_the_tuning(window):
    view = window(shader(SOURCE), size=LARGE)
    view.slide_to_end("gain")
    view.shows(RED)
    shader(SOURCE + "half typed")
    assert not view.next("reload")["ok"]
    view.press_control("Write to source")
    assert "'s.glsl' has changed since it was loaded" in view.next("warning")["message"]
    assert Path("s.glsl").read_text() == SOURCE + "half typed"
    assert unsaved_on_quitting(view) == ["--set gain=1"]


FAILING_FOLDER = """
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
int fsync(int file) {
    char link[64], path[4096] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    errno = EIO;
    return readlink(link, path, sizeof path - 1) > 0 && strstr(path, "/failing/") ? -1 : 0;
}
"""


def test_a_written_file_is_put_back_if_the_next_cannot_be_written(window):
    include = Path(write("failing/lift.glsl", "uniform float lift = 0.;\n"))
    text = '#include "failing/lift.glsl"\n' + CONTROLS + img("o = vec4(gain, lift, 0, 1);")
    view = window(
        shader(text), "--set", "gain=1", "--set", "lift=1", env=preloading(FAILING_FOLDER)
    )
    before = os.stat("s.glsl").st_mtime_ns
    view.key("ctrl+s")
    assert "Input/output error" in view.next("warning")["message"]
    assert os.stat("s.glsl").st_mtime_ns > before
    assert Path("s.glsl").read_text() == text
    assert include.read_text() == "uniform float lift = 0.;\n"
    assert os.listdir("failing") == ["lift.glsl"]


def test_a_changed_parameter_is_marked_and_reverts_alone(window):
    view = window(shader(SOURCE), "--set", "gain=1", "--set", "enabled=0", size=LARGE)
    assert abs(view.control("Revert").top - view.control("gain").top) < 4
    view.press_control("enabled")
    view.shows(YELLOW)
    view.click(view.control("gain").left + scaled(80, 0)[0], view.control("gain").middle[1])
    view.shows(GREEN)


def test_presets_are_saved_listed_and_recalled_in_a_recording(window):
    write("art/s-001.preset", GREEN_LOOK)
    path = write("art/s.glsl", SOURCE)
    view = window(path, "--record-events", "e.txt", size=LARGE)
    view.slide_to_end("gain")
    view.shows(RED)
    view.key("ctrl+p")
    assert view.next("preset")["message"] == "art/s-002.preset"
    assert (
        Path("art/s-002.preset")
        .read_text()
        .startswith("gimbal preset 1\nset gain=1\nset enabled=0\n")
    )
    assert Path("art/s-001.preset").read_text() == GREEN_LOOK
    view.press_control("s-001")
    view.shows(GREEN)
    assert unsaved_on_quitting(view) == []
    Path("art/s-001.preset").unlink()
    assert frames(path, 4, 4, "--events", "e.txt", "--frame", 99999)[0, 0, 0].tolist() == GREEN


def tune_then(view, action):
    view.slide_to_end("gain")
    view.shows(RED)
    action()
    assert view.next("unsaved")["message"] == "--set gain=1"


def test_a_reset_or_a_new_default_prints_the_tuning_that_it_loses(window):
    view = window(shader(SOURCE), size=LARGE)
    tune_then(view, lambda: view.press_control("Reset"))
    tune_then(view, lambda: shader(SOURCE.replace("= 0.;", "= .5;")))
    view.shows([128, 0, 0])


def test_a_dropped_preset_or_shader_prints_the_tuning_that_it_loses(window, display):
    view = window(shader(SOURCE.replace("= 0.;", "= .5;")), size=LARGE)
    tune_then(view, lambda: drop(display, view.id, write("look.PRESET", GREEN_LOOK)))
    view.shows([128, 255, 0])
    drop(display, view.id, write("bad.preset", GREEN_LOOK + "set gone=1\n"))
    assert "bad.preset:3: there is no parameter 'gone'" in view.next("warning")["message"]
    view.press_control("Reset")
    view.shows([128, 0, 0])
    tune_then(view, lambda: drop(display, view.id, write("other.glsl", img("o.z = 1.;"))))
    view.shows(BLUE)
    view.drag(scaled(700, 300), scaled(600, 200))
    assert unsaved_on_quitting(view) == []


def run_briefly(display, *args):
    command = [GIMBAL, "run", "--size", "64x64", "--frames", "3", *args]
    result = subprocess.run(command, env=environment(display), capture_output=True, timeout=60)
    assert result.returncode == 0, result.stderr
    return [line for line in result.stdout.decode().splitlines() if "loaded in" not in line]


def test_the_printed_options_can_be_pasted(display):
    path = shader(
        "#pragma gimbal camera --turntable 90\nuniform vec3 iEye;\n"
        "struct Light { float power; };\nuniform Light lights[2];\n"
        + img("o = vec4(lights[1].power, fract(iEye.xz), 1);")
    )
    events = write("e.txt", "1 set lights[1].power=0.5\n1 wheel 3\n")
    (line,) = run_briefly(display, path, "--events", events)
    options = shlex.split(line)
    assert '"lights[1].power=0.5"' in line
    assert (
        frames(path, 4, 4, "--time=1", *options)
        == frames(path, 4, 4, "--time=1", "--events", events)
    ).all()
    assert run_briefly(display, path, *options) == []


def test_with_unsaved_text_the_edit_is_printed_and_the_disk_is_left(window):
    reader, writer = os.pipe()
    os.write(writer, json.dumps({"s.glsl": "\n" + SOURCE}).encode() + b"\n")
    view = window(shader(SOURCE), "--unsaved", "--set", "gain=1", stdin=reader)
    view.key("ctrl+s")
    (file,) = view.next("edit")["files"]
    assert file["edits"] == [
        {"line": 2, "column": 22, "end_line": 2, "end_column": 24, "text": "1.0"}
    ]
    assert Path("s.glsl").read_text() == SOURCE
    os.close(reader)
    os.close(writer)
    assert view.process.wait(60) == 0


def test_ctrl_p_is_still_a_screenshot_if_the_shader_reads_keys(window):
    view = window(shader('#iChannel0 "keyboard"\n' + img("o = texture(iChannel0, p);")))
    view.key("ctrl+p")
    view.next("screenshot")
    view.key("ctrl+shift+p")
    view.next("preset")
