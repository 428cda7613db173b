"""The notes and questions that pile up during one reading."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ui.scene.sheet import Question
from ui.text.quoting import listed, quoted


@dataclass
class Report:
    answers: Mapping[str, str]
    notes: list[str] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    # A fault of the file that explains a refusal better than what it leads to.
    warning: str = ""
    _columns_by_remark: dict[str, list[str]] = field(default_factory=dict)

    def note(self, sentence: str) -> None:
        self.notes.append(sentence)

    def remark(self, column: str, remark: str) -> None:
        """Say something of a column. Columns with the same remark share one note."""
        self._columns_by_remark.setdefault(remark, []).append(column)

    def answer(self, key: str, options: Sequence[str], default: str) -> str:
        """The user's answer, or the default. An answer left over from another file is ignored."""
        return self.answers[key] if self.answers.get(key) in options else default

    def ask(self, key: str, prompt: str, options: Sequence[str], default: str) -> str:
        chosen = self.answer(key, options, default)
        self.questions.append(Question(key, prompt, tuple(options), chosen))
        return chosen

    def choose(self, key: str, doubt: str, options: Sequence[str], default: str) -> str:
        """Put a doubt to the user, and note which reading was taken."""
        chosen = self.ask(key, f"{doubt} Which is right?", options, default)
        self.note(f"{doubt} Taken as: {chosen[0].lower()}{chosen[1:]}.")
        return chosen

    def confirm(self, key: str, doubt: str, yes: str, no: str, default: bool) -> bool:
        return self.choose(key, doubt, (yes, no), yes if default else no) == yes

    def sentences(self) -> tuple[str, ...]:
        remarks = (
            f"In {listed(map(quoted, columns), len(columns))}, {remark}."
            for remark, columns in self._columns_by_remark.items()
        )
        return (*self.notes, *remarks)
