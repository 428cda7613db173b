import numpy as np
from pytest import approx

from core.formula import parse
from core.formula.tree import COMPARISONS, TYPED
from ui.show.web_files import WEB
from ui.text.writing import number

WRITE = """async ([source, cases]) => {
  const { number } = await import(`data:text/javascript,${encodeURIComponent(source)}`);
  return cases.map(([text, digits]) => number(Number(text), digits));
}"""


def test_the_browser_writes_numbers_as_python_does(browser):
    random = np.random.default_rng(0)
    spread = random.normal(size=600) * 10.0 ** random.integers(-12, 20, 600)
    ties = random.integers(1, 4000, 300) / 2.0 ** random.integers(0, 6, 300)
    edges = [10.0**power * near for power in range(-6, 18) for near in (1, 0.9995, 0.99999999)]
    odd = [0.0, -0.0, 12_300, 2.675, 5e-324, 1.7e300, np.nan, np.inf, -np.inf]
    cases = [
        (float(value), digits)
        for value in [*spread, *ties, *edges, *odd]
        for digits in (1, 2, 3, 5, 7, 12, 15)
    ]
    page = browser.new_page()
    sent = [[repr(value).replace("inf", "Infinity"), digits] for value, digits in cases]
    written = page.evaluate(WRITE, [(WEB / "common" / "format.js").read_text("utf-8"), sent])
    page.close()
    assert written == [number(*case) for case in cases]


EVALUATE = """async ([source, tree, places]) => {
  const { evaluate } = await import(`data:text/javascript,${encodeURIComponent(source)}`);
  return places.map((x) => evaluate(tree, { x }));
}"""


@np.errstate(all="ignore")
def test_the_browser_evaluates_every_function_as_python_does(browser):
    def tree(node):
        return [node.symbol, *map(tree, node.parts)] if node.parts else node.symbol

    arguments = {1: "x", 2: "x, 1", 3: "x - 1, x/3, 0.4"}
    texts = [f"{name}({arguments[function.arity]})" for name, function in TYPED.items()]
    x = np.append(np.random.default_rng(0).normal(size=60) * np.geomspace(0.1, 9, 60), [1, 0, -2])
    page, source = browser.new_page(), (WEB / "common" / "formula.js").read_text("utf-8")
    for text in [*texts, *(f"x {sign} 1" for sign in COMPARISONS)]:
        node = parse(text, "x")
        found = page.evaluate(EVALUATE, [source, tree(node), x.tolist()])
        assert found == approx(node.evaluate({"x": x}), rel=1e-9, nan_ok=True), text
    page.close()
