"""The lesson on error bars, and on what an interval means."""

from dataclasses import replace

import numpy as np

from ui.lessons.lesson import Beat, Lesson, Question
from ui.scene.pick import Pick
from ui.scene.points import Points
from ui.scene.scene import Scene
from ui.scene.sheet import Column, Sheet
from ui.scene.view import View

_RESULTS = View(mode="fit", panel="result")
LOADS = np.arange(1.0, 9)
BARS = np.array([0.3, 0.3, 0.3, 0.3, 0.3, 0.3, 2.5, 2.5])
"""The lengths were drawn with this noise about 10 + 2·load."""
_LENGTHS = [12.2, 13.7, 16.1, 18.3, 19.8, 22.1, 26.6, 29.4]
_SHEET = Sheet((Column("load", LOADS), Column("length", np.array(_LENGTHS)), Column("error", BARS)))
_PLAIN = Scene(Points(Sheet(_SHEET.columns[:2]), Pick()), view=_RESULTS)
_WEIGHTED = replace(_PLAIN, points=Points(_SHEET, Pick(sigma=2)), absolute=True)
_RATES = [(0.5, 1.5), (1, 2.2), (1.5, 3.7), (2, 3.7), (2.5, 4.9), (3, 4.7), (3.5, 5.6), (4, 5.6)]
_ENZYME = Scene(Points.of(_RATES, ("dose", "rate")), kind="model", model="Vmax*x/(Km + x)", view=_RESULTS)

ERROR_BARS = Lesson(
    "Error bars",
    "How sure a fit is, and what 95% means.",
    (
        Beat(
            _PLAIN,
            "These lengths of a loaded spring were made up, so the true slope is known: it is 2. "
            "The fit says {coefficient 2}. It trusts every point alike, but the last two were read roughly.",
            about=("fit", "tab"),
        ),
        Beat(
            _WEIGHTED,
            "Each miss is now measured in its own error bar, so a bar 8 times as long counts about 64 times "
            "less. The slope is {coefficient 2}, and the line passes below the two rough points.",
            Question(
                "Now each point has an error bar. What will the slope do?",
                ("Stay as it was", "Fall toward 2", "Rise"),
                1,
            ),
            about=("fit", "tab"),
        ),
        Beat(
            _WEIGHTED.viewed(bands=True),
            "New measurements give a new slope and a new interval, and 95 such intervals in 100 hold the "
            "true slope. This one does; outside a lesson you cannot know. Likewise the inner band is for the "
            "true line, and the outer one for a new point.",
            Question(
                "The slope comes with a 95% interval. Repeat the whole experiment 100 times. What happens "
                "about 95 times?",
                (
                    "The new slope falls in this interval",
                    "Every point falls in the inner band",
                    "The new interval holds the true slope",
                ),
                2,
            ),
            about=("fit", "tab"),
        ),
        Beat(
            _WEIGHTED.viewed(regions=True),
            "The errors of the slope and the intercept are linked: a steeper line must start lower to meet "
            "the same points. So the likely pairs fill a tilted ellipse. It is a contour of the very bowl "
            "that gradient descent walks down.",
            about=("tab",),
        ),
        Beat(
            _ENZYME.viewed(regions=True),
            "These rates have not levelled off, so a much higher Vmax with a higher Km fits almost as well. "
            "The true region reaches further that way than the ellipse, and the intervals are lopsided too. "
            "Drag the last point down, and watch the region shrink.",
            about=("fit", "tab"),
        ),
    ),
)
