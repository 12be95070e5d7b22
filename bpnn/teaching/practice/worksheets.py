"""One variant of a problem for each student: to print, for Moodle, and the answer key."""

import csv
import io
from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice

from bpnn.errors import InputError
from bpnn.formats.text import as_cell
from bpnn.teaching.markup import environment, lesson_style
from bpnn.teaching.notation import as_text, number
from bpnn.teaching.practice import moodle
from bpnn.teaching.practice.asking import products_an_update
from bpnn.teaching.practice.assignment import Assignment
from bpnn.teaching.practice.exercise import Exercise
from bpnn.teaching.practice.qr_codes import link_to, qr_code

OWN_ATTEMPTS = 5  # for each student, at answers that no one else has; an own exercise may have few to offer
MAX_CLASS_PRODUCTS = 50_000  # of all the variants together, which bounds the time and the memory
_TEMPLATES = environment()


@dataclass(frozen=True)
class Worksheets:
    assignment: Assignment
    seed: int
    names: list[str]  # an empty one leaves a line to write on
    address: str = ""  # the app's, for the QR codes

    def __post_init__(self) -> None:
        own = self.assignment.own
        if own and len(self.names) > (most := MAX_CLASS_PRODUCTS // (own.updates * products_an_update(own.problem))):
            raise InputError(f"An exercise this large can be dealt to {most} students at a time. Use several seeds.")

    @cached_property
    def variants(self) -> list[tuple[str, Exercise]]:
        """With answers that differ. A longer list starts with the same ones, so a latecomer can be added."""
        dealt = (self.assignment.deal(f"{self.seed} sheet {attempt}").exercise for attempt in count())
        if not self.assignment.is_varied:
            same = next(dealt)
            return [(name, same) for name in self.names]
        variants, taken = [], set()
        for name in self.names:
            for exercise in islice(dealt, OWN_ATTEMPTS if self.assignment.own else None):
                if (answers := tuple(round(question.value, 4) for question in exercise.questions)) not in taken:
                    break
            taken.add(answers)
            variants.append((name, exercise))
        return variants

    def links(self) -> list[str]:
        """To each variant on Practice."""
        return [
            link_to(self.address, self.assignment, self.seed, exercise.problem, variant)
            for variant, (_, exercise) in enumerate(self.variants, 1)
        ]

    def _page(self, title: str, is_key: bool) -> str:
        return _TEMPLATES.get_template("worksheets.html").render(
            title=f"{title}: {self.variants[0][1].title}",
            style=lesson_style(),
            seed=self.seed,
            variants=self.variants,
            codes=list(map(qr_code, self.links())) if self.address and not is_key else [""] * len(self.names),
            is_key=is_key,
            number=number,
        )

    def sheets(self) -> str:
        is_backprop = not self.variants[0][1].problem.is_perceptron
        return self._page("Back-propagation practice" if is_backprop else "Practice", is_key=False)

    def moodle_xml(self) -> str:
        return moodle.quiz([exercise for _, exercise in self.variants], self.seed)

    def key(self) -> str:
        return self._page("Answer key", is_key=True)

    def key_csv(self) -> bytes:
        text = io.StringIO()
        table = csv.writer(text)
        table.writerow(["variant", "name", "question", "answer", "working"])
        for variant, (name, exercise) in enumerate(self.variants, 1):
            for question in exercise.questions:
                working = "; ".join(
                    f"{line.name} = {line.expression.numbers} = {line.result}" for line in question.lines()
                )
                table.writerow(
                    [variant, as_cell(name), as_text(question.label), f"{question.value:.4f}", as_text(working)]
                )
        return text.getvalue().encode("utf-8-sig")  # Excel needs the mark to read δ and accents
