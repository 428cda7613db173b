import csv
import io
import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from markdown_it import MarkdownIt
from scipy.optimize import curve_fit

from core import Polynomial
from core.losses import Absolute, Logistic
from tests.exports.scenes import TWO_CLASSES, measured
from tests.stage import exported
from ui.experiment.experiment import Experiment
from ui.exports.figure import figure_spec
from ui.exports.markup import Document, Table, as_latex, as_markdown, latex_text
from ui.scene.points import Points
from ui.scene.scene import Scene

AWKWARD = [
    r"\input{other} 50% & $x_1^2$ #~",
    "a|b *c* _d_ `e` [f](g) ![h](i) <b>j</b> &amp; ~~k~~",
    "1. list",
    "- item\n\n# heading",
    "=1+1",
    "www.example.org https://example.org me@example.org",
    "}\\end{tabular}\\\\[3cm]",
]


def text_of(scene, kind):
    return exported(Experiment(scene.viewed(mode="fit")), kind)


def rows_of(scene, kind="results"):
    return list(csv.DictReader(io.StringIO(text_of(scene, kind), newline="")))


def numbers(row):
    return [float(row[name]) for name in ("value", "standard error", "95% low", "95% high")]


def test_the_csv_has_what_statsmodels_has():
    points = measured(sigma=2)
    x, y = points.table.T
    known = sm.WLS(y, sm.add_constant(x), 1 / points.sigma**2).fit()
    rows = {row["quantity"]: row for row in rows_of(Scene(points))}
    for at, name in enumerate(["intercept", "dose"]):
        wanted = [known.params[at], known.bse[at], *known.conf_int()[at]]
        assert numbers(rows[name]) == pytest.approx(wanted, rel=1e-11)
        assert float(rows[name]["p"]) == pytest.approx(known.pvalues[at], rel=1e-8)
    assert float(rows["R²"]["value"]) == pytest.approx(known.rsquared, rel=1e-12)
    assert rows["points"]["value"] == "36"


def test_a_formula_fitted_to_each_group():
    points = measured(group=3)
    scene = Scene(points, kind="model", model="A*exp(-x/tau) + C", grouping="separate")
    rows = {(row["group"], row["quantity"]): row for row in rows_of(scene)}
    predictions = rows_of(scene, "predictions")
    for at, group in enumerate("ABC"):
        x, y = points.table[at::3].T
        best, covariance = curve_fit(lambda x, a, tau, c: a * np.exp(-x / tau) + c, x, y, (6, 2, 1))
        assert numbers(rows[group, "tau"])[:2] == pytest.approx([best[1], covariance[1, 1] ** 0.5], rel=1e-4)
        fitted = [float(list(row.values())[-2]) for row in predictions if row["batch"] == group]
        assert fitted == pytest.approx(best[0] * np.exp(-x / best[1]) + best[2], rel=1e-4)


def test_what_is_not_valid_is_blank_and_has_a_reason():
    rows = rows_of(Scene(measured(), loss=Absolute(), ridge=0.1))
    assert rows[0]["value"] and not rows[0]["standard error"] and rows[0]["note"]
    assert "a penalty: ridge 0.1" in text_of(Scene(measured(), ridge=0.1), "markdown")


def test_the_predictions_of_classes_are_probabilities():
    x, y = TWO_CLASSES.table.T
    rows = rows_of(Scene(TWO_CLASSES, loss=Logistic()), "predictions")
    (name,) = (name for name in rows[0] if name.endswith("probability of B"))
    assert [float(row[name]) for row in rows] == pytest.approx(
        sm.Logit(y, sm.add_constant(x)).fit(disp=0).predict()
    )
    assert [row["outcome"] for row in rows] == ["AB"[int(each)] for each in y]


def test_predictions_undo_a_logarithm_and_add_offsets():
    points = measured(group=3, left_out=(0,))
    scene = Scene(points, log_y=True, grouping="offset")
    design = np.column_stack([np.eye(3)[points.groups], points.table[:, 0]])
    wanted = np.exp(design @ np.linalg.lstsq(design[1:], np.log(points.table[1:, 1]))[0])
    header, *body = csv.reader(io.StringIO(exported(Experiment(scene), "predictions")))
    assert header[3] == "set" and [row[3] for row in body[:2]] == ["left out", "train"]
    assert [float(row[4]) for row in body] == pytest.approx(wanted)
    assert [float(row[6]) for row in body] == pytest.approx(wanted, rel=1e-4)


@pytest.mark.parametrize("name", AWKWARD)
def test_markdown_shows_a_name_as_it_was_typed(name):
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    tokens = parser.parse(as_markdown(Document(name, [name], [Table([name, "b"], [[name, "1"]])], [name])))
    inline = [token.children for token in tokens if token.type == "inline"]
    assert {child.type for children in inline for child in children} == {"text"}
    shown, typed = (
        ["".join(child.content for child in children) for children in inline],
        name.replace("\n", " "),
    )
    assert shown == [typed, typed, typed, "b", typed, "1", typed]


def shape_of(latex):
    """Its commands and its table's marks, without the ones that only print a letter."""
    printing = r"\\text(backslash|ascii\w+|less|greater|bar)\{\}|\\[#$%&_{}]|\{[][*`-]\}"
    latex = re.sub(r"\\allowbreak\{\}", "", latex)
    latex = re.sub(r"\\parbox\[t\]\{[\d.]+em\}\{\\raggedright (.*?)\\strut\}", r"\1", latex)
    return re.findall(r"\\[a-z]+|[\\{}&%$#^_~\[\n]", re.sub(printing, "", latex))


@pytest.mark.parametrize("name", AWKWARD)
def test_a_name_changes_no_command_of_the_latex(name):
    awkward, plain = (as_latex(Document(n, [n], [Table([n, "b"], [[n, "1"]])], [n])) for n in (name, "a"))
    assert shape_of(awkward) == shape_of(plain)


def test_latex_spells_out_what_pdflatex_cannot_read():
    assert latex_text("τ χ² CO₂ −Δ") == r"$\tau$ $\chi$\textsuperscript{2} CO\textsubscript{2} $-$$\Delta$"
    tiny = Points.of(measured().table * [1, 1e-9])
    latex = text_of(Scene(tiny, kind="model", model="A*exp(-x/τ) + C"), "latex")
    assert r"\times10^{-9}$" in latex and "XeLaTeX" not in latex
    assert "XeLaTeX" in text_of(Scene(Points.of(tiny.table, ("время", "y"))), "latex")


@pytest.mark.parametrize("kind", ["results", "points", "predictions"])
def test_no_label_can_become_a_spreadsheets_formula(kind):
    points = measured(names=("=a", "+b", "-c", "@d", "e"), labels=("=1+1", "a;=2", '"=é'), sigma=2, group=3)
    for grouping in ("separate", "offset"):
        text = text_of(replace(Scene(points), grouping=grouping), kind)
        for delimiter in ",;":
            cells = [cell for row in csv.reader(io.StringIO(text), delimiter=delimiter) for cell in row]
            assert not [cell for cell in cells if re.match(r"\s*([=+@]|-\D)", cell)]


GROUPS = Scene(measured(group=3), kind="model", model="A*exp(-x/tau) + C", grouping="separate")
COMPARED = Scene(measured(), Polynomial(2), pins=(Scene(measured()).as_pin(),)).viewed(panel="compare")


def figure_of(scene, **view):
    return figure_spec(Experiment(scene.viewed(mode="fit", **view)))


def test_readings_are_in_every_result_and_labelled_in_the_figure():
    scene = Scene(measured()).viewed(predict=(3,), inverse=(4,))
    x, y = scene.points.table.T
    known = sm.OLS(y, sm.add_constant(x)).fit()
    at_3, x_at_4 = known.get_prediction([1, 3]), (4 - known.params[0]) / known.params[1]
    rows = {row["quantity"]: row for row in rows_of(scene)}
    for name, new_point in (("response at dose = 3", False), ("response at dose = 3, for a new point", True)):
        found = [float(rows[name][column]) for column in ("value", "95% low", "95% high")]
        assert found == pytest.approx([*at_3.predicted_mean, *at_3.conf_int(obs=new_point)[0]])
    assert float(rows["dose at response = 4"]["value"]) == pytest.approx(x_at_4)
    for kind in ("markdown", "latex"):
        text = text_of(scene, kind)
        assert re.search(rf"response at dose = 3 [|&] {at_3.predicted_mean[0]:.2f} ", text)
        assert re.search(rf"dose at response = 4 [|&] {x_at_4:.1f} ", text)
    labels = [trace["text"][0] for trace in figure_of(scene)["chart"].data() if "text" in trace]
    assert labels == [f"(3, {at_3.predicted_mean[0]:.4g})", f"({x_at_4:.4g}, 4)"]
    assert "never reaches" in text_of(GROUPS.viewed(inverse=(-5,)), "markdown")


def test_no_heading_says_95_of_an_interval_that_the_page_calls_approximate():
    scene = Scene(measured(), loss=Absolute())
    assert {"Approximate low", "Approximate high"} <= rows_of(scene)[0].keys()
    assert "95% interval" not in text_of(scene.viewed(inverse=(4,)), "markdown")
    assert "95% posterior low" in rows_of(Scene(measured(), ridge=0.1).viewed(predict=(3,)))[0]


def test_the_compare_table_is_exported_while_it_is_open():
    x, y = COMPARED.points.table.T
    line, curve = (sm.OLS(y, np.vander(x, size)).fit().aic for size in (2, 3))
    rows = {row["quantity"]: row["value"] for row in rows_of(COMPARED)}
    gap = float(rows["compared fit A: AIC"]) - float(rows["compared fit Now: AIC"])
    assert gap == pytest.approx(line - curve)
    for kind in ("results", "markdown", "latex"):
        assert "Linear" in text_of(COMPARED, kind) and "improves on A" in text_of(COMPARED, kind)
        assert "ompared fit" not in text_of(COMPARED.viewed(panel="result"), kind)


def test_the_figure_takes_labels_and_limits_and_its_curves_reach_them():
    chart = figure_of(GROUPS, x_label="Dose (µM)", x_to="40", y_from="0")["chart"]
    across, up = chart.layout.values()
    assert (across["title"]["text"], across["range"][1], up["range"][0]) == ("Dose (µM)", 40, 0)
    assert up["range"][1] == figure_of(GROUPS)["chart"].layout["yaxis"]["range"][1]
    assert max(np.nanmax(trace["x"], initial=0) for trace in chart.data() if trace["mode"] == "lines") >= 40
    for view, cause in [
        ({"x_from": "9", "x_to": "2"}, "x must end above"),
        ({"y_from": "0", "log_up": True}, "must start above 0"),
        ({"x_to": "far"}, "not a number"),
    ]:
        assert cause in figure_of(GROUPS, **view)["fault"]


def test_groups_have_a_line_each_and_the_statistics_can_be_left_off():
    assert [line["lead"][:2] for line in figure_of(GROUPS)["statistics"]] == ["re", "A:", "B:", "C:"]
    bare = figure_of(Scene(measured(), ridge=0.1), annotated=False, titled=False)
    assert (bare["statistics"], bare["title"]) == ([], "") and "ridge 0.1" in bare["notes"]


def test_thorn_and_d_with_stroke_ask_for_an_encoding_that_has_them():
    assert latex_text("Þđ") == r"{\fontencoding{T1}\selectfont\TH}{\fontencoding{T1}\selectfont\dj}"


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_compiles_and_fits_an_article(tmp_path):
    long = ("Þykkt_á_jarðvegi_" * 4, "Đorđe's ręsponse (µmol/min) " * 2, "error", "batch", "outcome")
    named = measured(
        names=long, labels=("Wild type, warmed for a week " * 2, "WWWWWWWWWWWWWWW", "Ö"), group=3
    )
    scenes = [
        GROUPS.viewed(predict=(3,), inverse=(4,)),
        replace(GROUPS, points=named).viewed(all_digits=True, predict=(30,)),
        Scene(Points.of(measured().table * [1, 1e-9]), Polynomial(14)).viewed(all_digits=True),
        replace(COMPARED, title=" ".join(AWKWARD)[:80]),
    ]
    letters = as_latex(Document("Letters", list(map(chr, range(0xA1, 0x126))), [], []))
    body = "\\clearpage\n".join([*(text_of(scene, "latex") for scene in scenes), letters])
    (tmp_path / "a.tex").write_text(
        rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}", "utf-8"
    )
    done = subprocess.run(["pdflatex", "-interaction=nonstopmode", "a"], cwd=tmp_path, capture_output=True)
    log = (tmp_path / "a.log").read_text("latin-1")
    assert not re.findall(r"(?m)^!.*|Overfull.*|Float too large.*|Missing character.*", log)
    assert done.returncode == 0
