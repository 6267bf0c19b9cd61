import os

import known_failures
import pytest
from editor import Editor


def pytest_collection_modifyitems(items):
    for item in items:
        entry = known_failures.find(item.path.name, item.name)
        if entry and entry.must_fail:
            item.add_marker(pytest.mark.xfail(reason=entry.reason, strict=True))
        elif entry:
            item.add_marker(pytest.mark.skip(reason=f"{item.name} - {entry.reason}"))


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport(item):
    """Only the list may excuse a test."""
    report = (yield).get_result()
    if report.skipped and not known_failures.find(item.path.name, item.name):
        report.outcome = "failed"
        report.longrepr = f"{item.name} was skipped, and is not in {known_failures.LIST.name}"
        vars(report).pop("wasxfail", None)


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    """Each test works in an empty folder, with no display unless the build needs one."""
    monkeypatch.chdir(tmp_path)
    if os.environ.get("GIMBAL_HEADLESS") != "glfw":
        monkeypatch.delenv("DISPLAY", raising=False)
        monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)


@pytest.fixture
def editor(in_own_folder):
    """A running language server, which must end cleanly."""
    started = Editor()
    started.initialize()
    yield started
    started.quit()
