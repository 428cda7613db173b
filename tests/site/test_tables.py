"""A link's points and a visitor's tables, on the static site. One start of Python serves it all."""

import gzip
import io
import zipfile
from urllib.parse import unquote

from playwright.sync_api import expect

from tests.workbooks import archive, workbook
from ui.worker.host import MOST_FILE_BYTES


def expanding_workbook():
    """A few kilobytes, in which 40,000 cells share one text of 30,000 letters."""
    cells = "".join(f'<row r="{r}"><c r="A{r}" t="s"><v>0</v></c></row>' for r in range(1, 40_001))
    parts = {
        "xl/sharedStrings.xml": f"<sst><si><t>{'a' * 30_000}</t></si></sst>",
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{cells}</sheetData></worksheet>",
    }
    with zipfile.ZipFile(io.BytesIO(workbook(Sheet=[["a"]]))) as plain:
        return archive({name: plain.read(name) for name in plain.namelist()} | parts)


def test_a_link_tells_the_host_nothing_and_the_reader_comes_when_needed(
    newcomer, host, site, folder, tmp_path
):
    visitor, page, stage, before = newcomer, newcomer.page, newcomer.stage, len(host.requests())
    page.add_init_script("navigator.serviceWorker.register = async () => {}")  # It would fetch all the rest.

    def fetched():
        return [unquote(path).removeprefix("/courses/week 3/") for path, _ in host.requests()[before:]]

    # A released link has its points in the query, so its first request cannot be helped.
    visitor.open(query="x=0_1_2&y=1731_3_4&v=2")
    assert page.url == f"{site}#x=0_1_2&y=1731_3_4&v=2" and stage.get_attribute("data-points") == "3"
    sizes = {path: (folder / path).read_bytes() for path in [*fetched()[1:], "index.html"]}
    sizes |= {"plotly": next(folder.glob("runtime-*/plotly.min.js")).read_bytes()}
    assert sum(len(gzip.compress(data, 6)) for data in set(sizes.values())) < 10_000_000
    assert {path.rpartition("/")[2] for path in fetched() if "/python/" in path} == {
        "stdlib.bin",
        "first.bin",
    }
    visitor.press("Share")
    assert page.get_by_role("textbox", name="Link").input_value().startswith(f"{site}#x=0_1_2&y=1731")
    expect(page.locator(".fs-qr")).to_be_visible()
    page.keyboard.press("Escape")

    table = "Durée;Réponse\n1;52%\n2;-999\n3;61,5%\n4;70%\n5;74%\n".encode("cp1252")
    (reader,) = folder.glob("app-*/python/tables.bin")
    away = reader.rename(tmp_path / "away")
    try:
        visitor.choose_file("t.csv", table)
        expect(page.get_by_role("alert").filter(has_text="tables.bin (HTTP 404)")).to_be_visible()
    finally:
        away.rename(reader)
    visitor.choose_file("t.csv", table)
    expect(page.locator("option", has_text="Réponse").first).to_be_attached()
    assert not any("workbooks.bin" in path for path in fetched())

    visitor.choose_file("t.xlsx", workbook(Sheet=[["dose", "effect"], *([n, n * n] for n in range(9))]))
    expect(stage).to_have_attribute("data-points", "9")
    visitor.choose_file("expands.xlsx", expanding_workbook())
    expect(page.get_by_role("alert").filter(has_text="expands to more cells or text")).to_be_visible()
    with (large := tmp_path / "large.csv").open("wb") as file:
        file.truncate(MOST_FILE_BYTES + 1)
    visitor.press("Your data").page.set_input_files("input[type=file]", large)
    expect(page.get_by_role("alert").filter(has_text="Files of up to 50 MB")).to_be_visible()
    assert stage.get_attribute("data-points") == "9"
    expect(visitor.press("Undo").press("Undo").stage).to_have_attribute("data-points", "3")

    assert not any("1731" in path or "rest.bin" in path for path in fetched()[1:])
    assert {referer for _, referer in host.requests()[before:]} == {"-"}
