"""All that the stage shows of an experiment."""

from ui.experiment.experiment import Experiment
from ui.show.descent import descent_show
from ui.show.figures.chart import Spec


def stage_show(experiment: Experiment, advised: bool = True) -> Spec:
    """It has a "fault" if the scene cannot be run."""
    return descent_show(experiment, advised)
