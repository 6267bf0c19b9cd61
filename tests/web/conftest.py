import pytest
from browser import Browser


@pytest.fixture(scope="session")
def chromium():
    started = Browser()
    yield started
    started.driver.quit()


@pytest.fixture
def browser(chromium):
    """Its window is 400x300. No page may ask for anything but itself, or log a complaint."""
    chromium.set_screen(400, 300)
    yield chromium
    requests = chromium.requests()
    complaints = chromium.complaints()
    chromium.driver.get("about:blank")
    assert [each for each in requests if not each.endswith((".html", "data:,"))] == []
    assert complaints == []
