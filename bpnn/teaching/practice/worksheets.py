"""One variant of a problem for each student, to print, and the answer key."""

import csv
import io
from dataclasses import dataclass
from itertools import count

from bpnn.teaching.markup import environment, lesson_style
from bpnn.teaching.notation import as_text
from bpnn.teaching.practice.exercises import LEVELS, Exercise, LevelName, generate

_TEMPLATES = environment()


@dataclass(frozen=True)
class Worksheets:
    level: LevelName
    seed: int
    names: list[str]  # an empty one leaves a line to write on

    def variants(self) -> list[tuple[str, Exercise]]:
        """No two have the same answers. A longer list starts with the same ones, so a latecomer can be added."""
        by_answers: dict[tuple[float, ...], Exercise] = {}
        attempts = count()
        while len(by_answers) < len(self.names):
            exercise = Exercise(self.level, generate(self.level, f"{self.seed} sheet {next(attempts)}"))
            by_answers.setdefault(tuple(round(question.value, 4) for question in exercise.questions), exercise)
        return list(zip(self.names, by_answers.values(), strict=True))

    def _page(self, title: str, is_key: bool) -> str:
        return _TEMPLATES.get_template("worksheets.html").render(
            title=f"{title}: {LEVELS[self.level].title}",
            style=lesson_style(),
            seed=self.seed,
            variants=self.variants(),
            is_key=is_key,
        )

    def sheets(self) -> str:
        return self._page("Back-propagation practice", is_key=False)

    def key(self) -> str:
        return self._page("Answer key", is_key=True)

    def key_csv(self) -> bytes:
        text = io.StringIO()
        table = csv.writer(text)
        table.writerow(["variant", "name", "question", "answer", "working"])
        for variant, (name, exercise) in enumerate(self.variants(), 1):
            for question in exercise.questions:
                working = "; ".join(
                    f"{line.name} = {line.expression.numbers} = {line.result}" for line in question.lines()
                )
                table.writerow(
                    [variant, _as_text_cell(name), as_text(question.symbol), f"{question.value:.4f}", as_text(working)]
                )
        return text.getvalue().encode("utf-8-sig")  # Excel needs the mark to read δ and accents


def _as_text_cell(name: str) -> str:
    """An apostrophe stops a spreadsheet from taking =…, +…, @… or 007 for a formula or a number."""
    return name if not name or name[0].isalpha() else f"'{name}"
