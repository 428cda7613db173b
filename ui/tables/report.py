"""The notes and questions that pile up during one reading."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ui.scene.sheet import Question
from ui.tables.cells import Positions
from ui.text.writing import listed, numbered, quoted


@dataclass
class Report:
    answers: Mapping[str, str]
    notes: list[str] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    # On rows, tables and sheets that may be data, but are not in the table.
    left_out: list[str] = field(default_factory=list)
    # A fault of the file that explains a refusal better than what it leads to.
    warning: str = ""
    _columns_by_remark: dict[str, list[str]] = field(default_factory=dict)

    def note(self, sentence: str) -> None:
        self.notes.append(sentence)

    def leave_out(self, what: str, lines: Positions) -> None:
        is_run = len(lines) > 2 and lines[-1] - lines[0] < len(lines)
        where = f"lines {lines[0]} to {lines[-1]}" if is_run else numbered("line", lines)
        self.left_out.append(f"Left out {where} of the file, as {what}.")

    def remark(self, column: str, remark: str) -> None:
        """Say something of a column. Columns with the same remark share one note."""
        self._columns_by_remark.setdefault(remark, []).append(column)

    def include(self, other: "Report") -> None:
        self.notes += other.notes
        self.questions += other.questions
        for remark, columns in other._columns_by_remark.items():
            self._columns_by_remark.setdefault(remark, []).extend(columns)

    def ask(self, key: str, prompt: str, options: Sequence[str], default: str) -> str:
        """The user's answer, or the default. An answer left over from another file is ignored."""
        chosen = self.answers[key] if self.answers.get(key) in options else default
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
            f"In {listed(columns, spell=quoted)}, {remark}."
            for remark, columns in self._columns_by_remark.items()
        )
        return (*self.notes, *remarks)
