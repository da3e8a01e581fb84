import os
from urllib.parse import urlsplit

import pytest

from tools.browser import find_chromium, running_chromium, running_lab


@pytest.fixture(scope="module")
def browser():
    if not find_chromium():
        reason = "no Chromium: install it, or name a browser in SEMINAR_CHROMIUM"
        (pytest.fail if os.environ.get("SEMINAR_REQUIRE_BROWSER") else pytest.skip)(reason)
    with running_chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    with running_lab(tmp_path_factory.mktemp("lab")) as lab:
        yield lab


@pytest.fixture
def window(browser):
    """A window that fails its test if any request leaves the machine."""
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    urls = []
    page.on("request", lambda request: urls.append(request.url))
    page.on("websocket", lambda socket: urls.append(socket.url))
    yield page
    page.close()
    hosts = {urlsplit(url.removeprefix("blob:")).hostname for url in urls}
    assert hosts - {None} == {"127.0.0.1"}


@pytest.fixture
def page(lab, window):
    """A window for JupyterLab, whose kernels end with the test."""
    yield window
    window.goto("about:blank")
    lab.stop_kernels()
