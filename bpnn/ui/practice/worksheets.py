"""Worksheets, their key and the Moodle file, for a class."""

from collections.abc import Callable
from urllib.parse import urlsplit

import streamlit as st

from bpnn.errors import InputError
from bpnn.formats.text import counted
from bpnn.teaching.practice.names import read_names
from bpnn.teaching.practice.qr_codes import checked_address
from bpnn.teaching.practice.worksheets import Worksheets
from bpnn.ui.framework.boxes import number_field, text_box
from bpnn.ui.framework.components import notice, panel, views
from bpnn.ui.framework.screen import row
from bpnn.ui.framework.share import address_for_students
from bpnn.ui.practice.choosing import PracticeScreen, work
from bpnn.ui.runs.student import in_a_worker
from bpnn.ui.serve import is_private_to_this_computer


def worksheets(screen: PracticeScreen) -> None:
    this_server = address_for_students("home")[0].removesuffix("/")

    def address() -> str:
        typed = work().state.address
        return this_server if typed is None else typed

    def download(label: str, write: Callable[[Worksheets], str | bytes], file_name: str, help: str) -> None:
        def made() -> str | bytes:
            screen.require_mended("names", "box-")
            names = read_names(work().state.names) or [""] * screen.state.count
            return in_a_worker(
                write, Worksheets(screen.state.assignment, screen.state.seed, names, address()), is_long=True
            )

        screen.download(label, made, file_name, help)

    try:
        names, trouble = read_names(work().state.names), ""
    except InputError as error:
        names, trouble = [], str(error)
    each = "One variant for each student." if screen.state.is_varied else "The same numbers for every student."
    st.write(f"{each} **This is practice, not an exam:** the Calculator solves any problem.")
    with row(vertical_alignment="top"):
        number_field(screen, "count")
        text_box(
            screen,
            "address",
            address(),
            lambda text: work().change(address=checked_address(text)),
            width=320,
            label="The app's address",
            help="Each sheet gets a QR code that opens its variant there. Leave it empty for no codes.",
        )
    if address() and is_private_to_this_computer(urlsplit(address()).hostname or ""):
        notice("Phones cannot open this address. For the QR codes, type the one that your students use.", "warning")
    listed = work().state.names
    screen.panel(
        "names", views("practice").class_list(listed), lambda _, text: work().change(names=text), {"value": listed}
    )
    with row():
        label = counted(len(names) or screen.state.count, "worksheet")
        download(label, Worksheets.sheets, "worksheets.html", "Open it and print. It works offline.")
        download("Answer key", Worksheets.key, "answer-key.html", "Every answer with its working.")
        download("Answer key as CSV", Worksheets.key_csv, "answer-key.csv", "For a spreadsheet.")
        help = "Import it into a question bank as “Moodle XML format”, and let a quiz draw one question at random."
        download("Moodle quiz", Worksheets.moodle_xml, "moodle.xml", help)
    panel("names-read", views("practice").names_as_read(names, trouble))
