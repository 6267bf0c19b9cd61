import os

import pytest


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    """Each test works in an empty folder, with no display unless the build needs one."""
    monkeypatch.chdir(tmp_path)
    if os.environ.get("GIMBAL_HEADLESS") != "glfw":
        monkeypatch.delenv("DISPLAY", raising=False)
        monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
