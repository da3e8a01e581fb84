import json
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seminar_lib.cli import START, main
from seminar_lib.workfolder import COURSE, RECORD, copy_course

NAME = "exercises/01.ipynb"


def publish(course, text):
    (course / "exercises").mkdir(parents=True, exist_ok=True)
    (course / NAME).write_text(text)


def contents(folder):
    return {path.name: path.read_text() for path in folder.rglob("*.ipynb")}


@pytest.fixture
def course(tmp_path):
    publish(tmp_path / "course", "first")
    return tmp_path / "course"


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "моя папка" / "work"


def test_copy_gives_lessons_and_exercises_and_solutions_only_if_asked(folder, capsys):
    main(["copy", str(folder)])
    assert {path.name for path in folder.iterdir()} == {RECORD, "exercises", "notebooks"}
    assert (folder / START).read_bytes() == (COURSE / START).read_bytes()
    (folder / START).write_text("mine")
    main(["copy", str(folder), "--solutions"])
    assert len(list(folder.glob("solutions/*"))) == len(list(folder.glob("exercises/*"))) > 0
    assert (folder / START).read_text() == "mine"
    assert "0 updated, 1 kept with your changes" in capsys.readouterr().out


def test_an_untouched_file_is_refreshed_and_a_deleted_one_restored(course, folder):
    copy_course(folder, course=course)
    publish(course, "second")
    assert copy_course(folder, course=course).refreshed == [NAME]
    (folder / NAME).unlink()
    assert copy_course(folder, course=course).added == [NAME]
    assert contents(folder) == {"01.ipynb": "second"}


def test_a_changed_file_is_kept_and_a_new_version_goes_beside_it_once(course, folder):
    copy_course(folder, course=course)
    (folder / NAME).write_text("mine")
    assert copy_course(folder, course=course).beside == {}
    publish(course, "second")
    new = copy_course(folder, course=course).beside[NAME]
    assert contents(folder) == {"01.ipynb": "mine", new: "second"}
    (folder / NAME).with_name(new).unlink()
    copy_course(folder, course=course)
    assert contents(folder) == {"01.ipynb": "mine"}


@pytest.mark.parametrize("record", [None, b"", b"\xff{", b"[]", b'{"files": 3}'])
def test_without_a_readable_record_nothing_is_replaced(course, folder, record):
    publish(folder, "mine")
    if record is not None:
        (folder / RECORD).write_bytes(record)
    copy_course(folder, course=course)
    assert sorted(contents(folder).values()) == ["first", "mine"]


def test_a_record_of_format_1_is_understood(course, folder):
    publish(folder, "older")
    record = {"format": 1, "files": {NAME: sha256(b"older").hexdigest()}}
    (folder / RECORD).write_text(json.dumps(record))
    assert copy_course(folder, course=course).refreshed == [NAME]


@given(st.lists(st.sampled_from(["copy", "edit all", "forget", "v1", "v2", "v3"]), max_size=15))
def test_no_sequence_of_events_loses_work(events):
    with TemporaryDirectory() as scratch:
        course, folder, work = Path(scratch, "course"), Path(scratch, "work"), {}
        publish(course, "v1")
        for time, event in enumerate(["copy", *events, "copy"]):
            if event == "copy":
                copy_course(folder, course=course)
            elif event == "forget":
                (folder / RECORD).unlink(missing_ok=True)
            elif event == "edit all":
                for path in folder.rglob("*.ipynb"):
                    work[path.name] = f"edit {time}"
                    path.write_text(work[path.name])
            else:
                publish(course, event)
        assert work.items() <= contents(folder).items()


def test_a_folder_that_cannot_be_made_gets_one_line(tmp_path):
    (tmp_path / "file").write_text("")
    with pytest.raises(SystemExit, match=r"^Cannot copy the course to .*file: .+$"):
        main(["copy", str(tmp_path / "file")])
