"""The wide box in which a formula is typed, and how what it holds is understood."""

from core import InputError
from core.formula import AmbiguousFormula, Formula, parse
from core.formula.names import read_terms
from core.formula.notation import without_left_side
from core.models.named_curves import read_model
from ui.scene.fields import declaration
from ui.scene.scene import Scene
from ui.scene.table_edits import left_side_of, with_equation
from ui.show.controls import button, control, setting
from ui.show.figures.chart import Spec
from ui.show.typeset import typeset_formula
from ui.text.writing import capitalized


def formula_box(scene: Scene, field: str) -> Spec:
    return control(scene, field, blank="Type a formula, such as a*exp(-x/tau) + c") | {"type": "formula"}


def understood(scene: Scene, field: str, text: str) -> Spec:
    """Text that is being typed, typeset and with the part that each name plays, or with its fault."""
    names, read = scene.points.names[:-1], {"text": text}
    try:
        declaration(scene, field).check(text)
        if field == "landscape":
            return read | {"math": [typeset_formula("f", parse(without_left_side(text), "xy"))]}
        if field == "basis.formulas":
            terms = enumerate(read_terms(text, names), 1)
            return read | {"math": [typeset_formula(f"term {at}", node) for at, (_, node) in terms]}
        if left := left_side_of(scene, text):
            scene = with_equation(scene, text)
        formula = read_model(scene.model if left else text, names)
    except InputError as error:
        return read | {"fault": str(error)}
    return read | {
        "math": [typeset_formula(scene.points.names[-1] if left else "y", formula.typed)],
        "words": names_read(scene, formula),
    }


def names_read(scene: Scene, formula: Formula) -> str:
    """Which names were taken as inputs, and which as parameters."""
    columns, parameters = scene.points.names, formula.parameters
    inputs = [
        name if name == columns[at] else f"{name} is {columns[at]}" for name, at in formula.inputs.items()
    ]
    return (
        f"{'Inputs' if len(inputs) > 1 else 'Input'}: {', '.join(inputs) or 'none'}\n"
        f"{'Parameters' if len(parameters) > 1 else 'Parameter'}: {', '.join(parameters)}"
    )


def ambiguity(scene: Scene) -> Spec:
    """If the formula can be read in more than one way, the question, and a button for each answer."""
    try:
        if scene.kind == "model":
            read_model(scene.model, scene.points.names[:-1])
        elif scene.kind == "landscape":
            parse(without_left_side(scene.landscape), "xy")
    except AmbiguousFormula as error:
        buttons = [
            button(capitalized(said), setting(scene.kind, text), text) for said, text in error.readings
        ]
        return {"fault": f"{error.doubt}. Which do you mean?", "readings": buttons}
    except InputError:
        pass
    return {}
