from base64 import b64encode
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from core.losses import Logistic
from tests.exports.scenes import measured
from ui.scene import edits
from ui.scene.examples import FIRST_VISIT
from ui.scene.scene import Scene

RACE = edits.with_another_runner(FIRST_VISIT).viewed(pause=7)
ORANGE, BLUE = (213, 94, 0), (0, 114, 178)
SVG = "{http://www.w3.org/2000/svg}"

ORANGE_AT_EACH_END = """async (base64) => {
  const video = document.createElement("video");
  video.src = URL.createObjectURL(new Blob([Uint8Array.fromBase64(base64)]));
  video.muted = true;
  const count = async (event) => {
    await new Promise((done) => video.addEventListener(event, done));
    const pen = new OffscreenCanvas(video.videoWidth, video.videoHeight).getContext("2d");
    pen.drawImage(video, 0, 0);
    const { width, height } = pen.canvas;
    const { data } = pen.getImageData(width * 0.4, 0, width * 0.3, height * 0.7);
    return data.filter((red, at) => at % 4 === 0 && red - data[at + 2] > 60).length;
  };
  video.play();
  return [await count("playing"), await count("ended")];
}"""


def pixels(download):
    return np.asarray(Image.open(download.path()).convert("RGB"), np.int16)


def count(picture, colour):
    return (np.abs(picture - np.int16(colour)).max(axis=-1) < 30).sum()


def test_the_figure_holds_the_fit_and_is_light_on_a_dark_page(show):
    points = measured(names=("<dose> & $", "response", "error", "batch", "outcome"), sigma=2, group=3)
    scene = Scene(points, kind="model", model="A*exp(-x/tau) + C").viewed(mode="fit", log_up=True)
    visitor = show(scene, color_scheme="dark").press("Export")
    visitor.page.get_by_role("textbox", name="Title").fill("Decay")
    file = visitor.download("Figure (SVG)")
    assert file.suggested_filename == "decay-fit.svg"
    figure = ElementTree.parse(file.path()).getroot()
    words = " ".join(figure.itertext()).replace("\u00a0", " ")
    assert all(
        part in words for part in ("Decay", "<dose> & $", "response = A·exp(−x/tau) + C", "tau = ", "±")
    )

    # Each point of the first group is a circle, at the height that the logarithmic ticks give it.
    ticks = [group[0] for group in figure.iter(f"{SVG}g") if group.get("class") == "ytick"]
    heights = [float(tick.get("transform").split(",")[1][:-1]) for tick in ticks]
    line = np.polyfit(np.log([float(tick.text.replace(",", "")) for tick in ticks]), heights, 1)
    marks = [path for path in figure.iter(f"{SVG}path") if path.get("class") == "point plotly-customdata"]
    drawn = [float(mark.get("transform").split(",")[1][:-1]) for mark in marks[: len(points) // 3]]
    plot = next(
        group
        for group in figure.iter(f"{SVG}g")
        if group.get("class") in ("plot", "xy") and group.get("transform")
    )
    top = float(plot.get("transform").split(",")[1][:-1])
    np.testing.assert_allclose(np.add(drawn, top), np.polyval(line, np.log(points.table[::3, 1])), atol=0.03)

    picture = pixels(visitor.download("Figure (PNG)"))
    assert picture.shape[:2] == (4 * int(figure.get("height")), 4 * round(170 / 25.4 * 96))
    assert count(picture, (255, 255, 255)) > 0.85 * picture[..., 0].size and count(picture, BLUE) > 3000


def test_the_figure_of_two_classes_has_their_shading_and_one_of_two_inputs_is_flat(show):
    classes = Scene(measured(x=(0, 1), y=4), loss=Logistic()).viewed(mode="fit")
    visitor = show(classes).press("Export")
    assert "<image" in visitor.download("Figure (SVG)").path().read_text()
    plane = Scene(measured(x=(0, 2))).viewed(mode="fit")
    figure = visitor.press("Close").show(plane).press("Export").download("Figure (SVG)")
    assert "predicted response" in figure.path().read_text()


def test_the_offline_page_opens_at_the_paused_step_and_scrubs(show, visit, tmp_path):
    visitor = show(RACE.viewed(relief=True)).press("One step forward").press("Export")
    visitor.download("Offline page (HTML)").save_as(tmp_path / "run.html")
    final = visitor.press("Close").to_end().text("equation")
    visitor.press("Fit").press("Export").download("Offline page (HTML)").save_as(tmp_path / "fit.html")
    answer = visitor.text("answer")
    visitor = visit(url=(tmp_path / "run.html").as_uri(), offline=True)
    assert visitor.step == 8
    expect(visitor.page.locator(".fs-plotly canvas").first).to_be_attached()
    assert visitor.to_end().text("equation") == final
    expect(visitor.page.get_by_role("button", name="Share")).to_have_count(0)
    assert visitor.go((tmp_path / "fit.html").as_uri()).text("answer") == answer


def test_the_picture_has_the_open_tab_and_the_clip_ignores_an_edit(show):
    visitor = show(replace(RACE, steps=6), reduced_motion="no-preference").press("Export")
    picture = pixels(visitor.download("Picture (PNG)"))
    surface = picture[100 : len(picture) * 2 // 3, picture.shape[1] * 2 // 5 : picture.shape[1] * 2 // 3]
    assert min(count(surface, ORANGE), count(surface, BLUE)) > 300

    with visitor.page.expect_download() as clip:
        visitor.press("Video clip")
        expect(visitor.page.locator(".fs-recording")).to_be_attached()
        visitor.press("Fit")  # No path is left on the page.
    first, last = visitor.page.evaluate(
        ORANGE_AT_EACH_END, b64encode(clip.value.path().read_bytes()).decode()
    )
    assert last > first + 300

    with_tab = pixels(visitor.show(RACE.viewed(panel="weights")).press("Export").download("Picture (PNG)"))
    assert len(with_tab) > len(picture) + 300


def test_the_figure_takes_its_own_labels_limits_and_size_and_the_title_is_ones_own(visit, show):
    scene = Scene(measured(group=3), kind="model", model="A*exp(-x/tau) + C", grouping="separate")
    visitor = visit(scene.viewed(mode="fit", predict=(3,))).press("Export")
    title = "Typed nowhere else"  # The shared page remembers which titles were its own.
    typed = {"Title": title, "x label": "Dose <b>", "x to": "20", "Width (mm)": "127", "Height (mm)": "127"}
    for label, text in typed.items():
        visitor.page.get_by_role("dialog").get_by_label(label, exact=True).fill(text)
    visitor.page.get_by_label("Show the statistics").uncheck()
    figure = ElementTree.parse(visitor.download("Figure (SVG)").path()).getroot()
    words = list(figure.itertext())
    assert (figure.get("width"), figure.get("height")) == ("480", "480")
    assert {title, "Dose <b>", "20"} <= set(words) and "±" not in "".join(words)
    assert sum(" (3, " in each for each in words) == 3
    visitor.press("Close").rest()
    assert visitor.text("caption") == title == visitor.go(visitor.page.url).text("caption")
    assert "From the sender" in show(replace(scene, title=title)).text("caption")
