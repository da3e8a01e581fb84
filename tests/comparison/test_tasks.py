"""The seven tasks: what the files hold, and every way of not getting them."""

import hashlib
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pooch
import pytest

from seminar_lib.data.tasks import SOURCES, DataError, load_tasks

CONTENT = b"85,0.5,1\n?,2.5,2\n"


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A server on loopback with one task's file, and an empty cache."""
    served, cache = tmp_path / "served", tmp_path / "cache"
    served.mkdir()
    (served / "toy.data").write_bytes(CONTENT)
    monkeypatch.delenv("SEMINAR_DATA", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(pooch, "os_cache", lambda _: cache)

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            server.requests += 1

    server = HTTPServer(("127.0.0.1", 0), partial(Handler, directory=served))
    server.url = f"http://127.0.0.1:{server.server_port}/toy.data"
    source = replace(SOURCES["Bupa"], url=server.url, sha256=hashlib.sha256(CONTENT).hexdigest())
    server.load = partial(load_tasks, {"Toy": source})
    server.requests, server.served, server.cache = 0, served, cache
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    yield server
    server.shutdown()
    server.server_close()


def test_a_file_is_downloaded_once_and_again_if_the_cached_copy_is_damaged(site):
    X, y = site.load()["Toy"]
    np.testing.assert_array_equal(X, [[85, 0.5], [np.nan, 2.5]])
    assert y.tolist() == [-1, 1]
    site.load()
    assert site.requests == 1
    (site.cache / "toy.data").write_bytes(CONTENT[:-3])
    site.load()
    assert site.requests == 2 and (site.cache / "toy.data").read_bytes() == CONTENT


@pytest.mark.parametrize("fault", ["ConnectionError", "HTTPError", "wrong SHA-256"])
def test_a_failed_download_says_which_file_to_put_where(site, fault):
    if fault == "ConnectionError":
        site.shutdown()
        site.server_close()
    elif fault == "HTTPError":
        (site.served / "toy.data").unlink()
    else:
        (site.served / "toy.data").write_bytes(b"<html>Sign in</html>")
    with pytest.raises(DataError, match=fault) as caught:
        site.load()
    assert f"in {site.cache}:\n  toy.data (missing), from {site.url}" in str(caught.value)
    assert list(site.cache.iterdir()) == []
    (site.cache / "toy.data").write_bytes(CONTENT)
    assert list(site.load()) == ["Toy"]


def test_a_folder_of_ones_own_is_only_read(site, tmp_path, monkeypatch):
    monkeypatch.setenv("SEMINAR_DATA", str(tmp_path))
    with pytest.raises(DataError, match=r"toy.data \(missing\)") as caught:
        site.load()
    assert f"Put these files in {tmp_path}:" in str(caught.value)
    (tmp_path / "toy.data").write_bytes(b"edited")
    with pytest.raises(DataError, match=r"toy.data \(damaged\)"):
        site.load()
    assert (tmp_path / "toy.data").read_bytes() == b"edited"
    (tmp_path / "toy.data").write_bytes(CONTENT)
    assert list(site.load()) == ["Toy"]
    assert site.requests == 0 and not site.cache.exists()


def test_the_real_tasks_have_their_documented_sizes(reference_file):
    reference_file("bupa.data")
    found = {
        task: (X.shape[1], np.sum(y == -1), np.sum(y == 1), np.isnan(X).sum())
        for task, (X, y) in load_tasks().items()
    }
    assert found == {
        "Bupa": (6, 145, 200, 0),
        "Heart": (13, 150, 120, 0),
        "Hepatitis": (19, 32, 123, 167),
        "Votes": (16, 267, 168, 0),
        "WPBC": (33, 151, 47, 4),
        "Laryngeal1": (16, 81, 132, 0),
        "Weaning": (17, 151, 151, 0),
    }
    assert np.sum(load_tasks()["Votes"][0] == 0) == 392
