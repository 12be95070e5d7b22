"""`bpnn step`"""

import json
from pathlib import Path

import click

from bpnn.cli.common import MAX_FILE_BYTES, json_flag, read_file


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--updates", default=1, show_default=True, type=click.IntRange(1, 10**7), help="How many to make.")
@json_flag
def step(file: Path, updates: int, as_json: bool) -> None:
    """Make a problem file's updates, and print the numbers of the last."""
    from bpnn.teaching.calculator.learner import Learner
    from bpnn.teaching.calculator.problem_file import read_problem
    from bpnn.teaching.calculator.solution import solve

    learner = Learner(read_problem(read_file(file), MAX_FILE_BYTES)[0])
    learner.advance(updates - 1)
    solution = solve(learner.problem, learner.position())
    click.echo(json.dumps(solution.report()) if as_json else solution.as_text())
