"""Running a notebook's cells in order, as a kernel would."""

import nbformat
import pytest


def run_notebook(text):
    """What its cells leave behind, with all that they print under "printed"."""
    pytest.importorskip("torch", reason="PyTorch is not installed").set_num_threads(1)
    notebook, printed = nbformat.reads(text, 4), []
    nbformat.validate(notebook)
    names = {"print": lambda *parts, sep=" ": printed.append(sep.join(map(str, parts)))}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MPLBACKEND", "template")  # it opens no window
        for cell in notebook.cells:
            if cell.cell_type == "code":
                exec(cell.source, names)
    return names | {"printed": "\n".join(printed)}


def sources(text, kind):
    return [cell.source for cell in nbformat.reads(text, 4).cells if cell.cell_type == kind]
