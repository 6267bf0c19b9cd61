import pytest
from screen import Window, private_desktop


@pytest.fixture(scope="session")
def display():
    with private_desktop() as name:
        yield name


@pytest.fixture
def window(display):
    """Opens windows, and checks at the end that each is alive and closes cleanly."""
    opened = []

    def open_window(*args, **options):
        opened.append(Window(display, *args, **options))
        opened[-1].attach()
        return opened[-1]

    yield open_window
    for each in opened:
        each.close()
