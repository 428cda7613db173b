import csv
import io
import re
from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from markdown_it import MarkdownIt
from scipy.optimize import curve_fit

from core.losses import Absolute, Logistic
from tests.exports.scenes import TWO_CLASSES, measured
from ui.experiment.experiment import Experiment
from ui.exports.catalogue import export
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
    return b"".join(export(Experiment(scene.viewed(mode="fit")), kind)[1]).decode("utf-8-sig")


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
    header, *body = csv.reader(io.StringIO(b"".join(export(Experiment(scene), "predictions")[1]).decode()))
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
