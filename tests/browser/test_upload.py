"""Lesson 11 in Chromium: a file goes up, the whole page follows it, and its names stay text."""

import re
import shutil

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.student import save
from tools.browser import run_all

pytestmark = pytest.mark.slow

HEIGHT, COST, LABEL = "<b>рост</b>", "_cost in $ or $", "итог $y$"
CLASSES = ["_нет $a$", "<i>да</i>"]
AT_CHANCE = re.compile(r"gets [45]\d\.\d%")
SECTIONS = 9  # the chooser, five reports and three explorers


def table(n_rows):
    rng, k = np.random.default_rng(0), np.arange(n_rows) % 2
    columns = {HEIGHT: rng.normal(2 * k), COST: rng.normal(size=n_rows)}
    return pd.DataFrame({LABEL: np.array(CLASSES)[k]} | columns)


@pytest.fixture
def notebook(lab, page, request):
    """A copy of the lesson, run."""
    path = lab.folder / f"{request.node.name[:20]}.ipynb"
    shutil.copy(lab.folder / "notebooks/11_your_data.ipynb", path)
    lab.visit(page, path.name)
    run_all(page)
    expect(outputs(page, "Tumours")).to_have_count(SECTIONS)
    return path


def outputs(page, text):
    return page.locator(".jp-OutputArea-child:visible", has_text=text)


def upload(page, path):
    with page.expect_file_chooser() as dialog:
        page.get_by_role("button", name="Upload a file").click()
    dialog.value.set_files(path)


def test_an_upload_is_refused_settled_followed_and_saved(lab, page, notebook, tmp_path):
    file = tmp_path / "данные.csv"
    table(60).to_csv(file, index=False, sep=":")
    upload(page, file)
    chooser, alert = (
        page.locator(".seminar-chooser"),
        page.locator(".seminar-live .seminar-problem"),
    )
    expect(alert).to_contain_text("separator=")
    expect(outputs(page, "No table has been read")).to_have_count(SECTIONS - 1)
    expect(page.locator(".jp-OutputArea img:visible")).to_have_count(0)

    chooser.get_by_label("Options").fill("separator=':'")
    chooser.get_by_label("Options").press("Enter")
    expect(outputs(page, "Which column of данные.csv is the label?")).to_have_count(1)
    expect(alert).to_have_count(0)
    chooser.get_by_label("Label").select_option(index=0)
    title = f"данные.csv, by “{LABEL}”"
    expect(outputs(page, "The page follows this table of 60 rows")).to_have_count(1)
    expect(outputs(page, title)).to_have_count(SECTIONS)
    expect(page.locator(".seminar-picture:visible")).to_have_count(3)

    def names_are_text():
        for name in HEIGHT, COST, *CLASSES:
            expect(page.get_by_role("cell", name=name, exact=True)).to_be_visible()
        expect(page.locator(".jp-OutputArea mjx-container")).to_have_count(0)

    names_are_text()
    across, boundary = page.get_by_label("Across"), page.locator(".seminar-explorer").last
    expect(across.locator("option")).to_have_text([HEIGHT, COST])
    across.select_option(index=1)
    expect(boundary.get_by_role("status")).to_contain_text(AT_CHANCE)  # the cost is noise
    expect(page.locator('[data-mime-type="application/vnd.jupyter.stderr"]')).to_have_count(0)

    save(page, notebook)
    assert "Tumours" not in notebook.read_text(encoding="utf-8")
    page.goto("about:blank")
    lab.stop_kernels()
    lab.visit(page, notebook.name)
    expect(page.get_by_text("model not found")).to_have_count(SECTIONS)
    expect(outputs(page, "model not found")).to_have_count(0)
    expect(outputs(page, title)).to_have_count(SECTIONS)
    expect(outputs(page, "Run the cells")).to_have_count(SECTIONS)
    expect(outputs(page, "The page follows")).to_have_count(0)
    expect(page.locator(".jp-RenderedImage img:visible")).to_have_count(3)
    expect(page.locator(".jp-MarkdownOutput mjx-container").first).to_be_attached()
    names_are_text()


def test_a_file_too_large_for_one_message_arrives_and_survives_run_all(page, notebook, tmp_path):
    file = tmp_path / "large.csv"
    frame = table(60_000).assign(remark=np.tile(["a" * 150, "b" * 150, "c" * 150], 20_000))
    frame[[HEIGHT, COST, "remark", LABEL]].to_csv(file, index=False)
    assert file.stat().st_size > 10 * 2**20
    upload(page, file)
    expect(outputs(page, "60,000 rows and 3 features")).to_have_count(1)
    expect(outputs(page, "Not analysed yet")).to_have_count(SECTIONS - 1)  # all but the contents
    expect(outputs(page, "Tumours, by")).to_have_count(0)

    page.get_by_role("button", name="Analyse").click()
    expect(page.locator("progress").first).to_be_visible()
    expect(outputs(page, "The page follows this table of 60,000 rows")).to_have_count(1)
    expect(page.get_by_role("cell", name="Trained on a subsample of 500 rows")).to_have_count(2)

    run_all(page)
    expect(outputs(page, "large.csv, by")).to_have_count(SECTIONS)
    expect(page.locator(".seminar-picture:visible")).to_have_count(3)
