"""Remote control where it is not asked for, or not built in."""
import json
import os
import subprocess
from pathlib import Path

import pytest
from knobs import note, sockets, tinted
from support import GIMBAL, fails

BUILD = Path(os.environ.get("GIMBAL_BUILD", Path(GIMBAL).parent))


def without_remote(*args):
    program = BUILD / "tests/gimbal-no-remote"
    return subprocess.run([program, *args], capture_output=True, text=True, timeout=60)


def test_there_is_no_socket_unless_it_is_asked_for(window):
    view = window(tinted())
    view.key("l")
    assert "--midi or --osc" in note(view, "to learn a knob")
    assert sockets(view) == []


@pytest.mark.parametrize("option, library", [("--osc=0", "liblo"), ("--midi", "RtMidi")])
def test_a_build_without_the_library_refuses_the_option(option, library):
    result = without_remote("run", tinted(), option)
    assert result.returncode == 3
    assert f"{option.split('=')[0]}: this gimbal was built without {library}" in result.stderr


def test_info_says_what_is_not_built_in():
    assert "OSC: not built in\nMIDI: not built in\n" in without_remote("info").stdout
    info = json.loads(without_remote("info", "--json").stdout)
    assert info["osc"] is False and info["midi"] is False


def test_bad_bindings_are_refused():
    fails(2, "--bind needs --osc or --midi", "run", tinted(), "--bind", "ch16/cc127=speed")
    for text in ("speed", "/fader="):
        fails(2, "--bind: expected CONTROL=NAME", "run", tinted(), "--bind", text)
    for control in ("cc7", "ch0/cc7", "ch17/bend", "ch1/cc128", "ch1/cc07", ""):
        fails(2, f"'{control}' is not a control", "run", tinted(), "--bind", control + "=speed")
