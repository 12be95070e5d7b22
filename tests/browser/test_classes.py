"""A teacher and students in real browsers, on one server and on replicas, while things go wrong."""

import csv
import io
import json
import re

from playwright.sync_api import expect

from bpnn.classroom.store import Store
from bpnn.classroom.tallies import tally
from bpnn.classroom.teacher import Teacher
from bpnn.teaching.course.lesson import write_lesson
from tests.support.browser import Server, box, button, click, download, fill, refresh, settle, upload
from tests.support.classes import EXERCISE, LESSON, NUMBER, VOTE, worked


def join(visit, url, code, name, heard=None):
    page = visit(f"{url}/join?code={code}", phone=True, heard=heard)
    box(page, "Your name").fill(name)
    button(page, "Join").dblclick()
    expect(page.locator(".seat")).to_contain_text(name)
    return page


def choose(page, text):
    page.locator("button.option", has_text=text).click()
    settle(page)


def test_a_teacher_leads_a_class_from_one_replica_and_students_answer_on_another(visit, postgres):
    database, heard = postgres.new_database(), []
    with Server(database=database) as one, Server(database=database) as other:
        teacher = visit(f"{one.url}/teach")
        click(teacher, "Load a lesson file")
        upload(teacher, "slopes.json", write_lesson(LESSON).encode())
        expect(box(teacher, "Lesson title")).to_have_value("Slopes")
        click(teacher, "Start a class")
        teacher.get_by_text("I lead").dblclick()
        code = teacher.locator(".big-code").inner_text()
        ada, bo = join(visit, other.url, code, "Ada <i>", heard), join(visit, other.url, code.lower(), "Bo")
        expect(teacher.get_by_text("2 joined")).to_be_visible()

        click(teacher, "On to the lesson ›")
        choose(ada, "Far out")
        choose(bo, "In the middle")
        expect(ada.locator(".lesson-bar")).to_contain_text("Received")
        expect(teacher.locator(".figures .train dd")).to_have_text("2")
        assert "--share" not in teacher.locator(".votes").inner_html()
        assert "right" not in bo.locator(".options").inner_html()
        assert b"steepest?" in b"".join(heard)
        assert not re.search(b"flat there|Just so|quarter at most|Bo<", b"".join(heard))
        click(teacher, "Reveal")
        expect(teacher.locator(".votes strong")).to_have_text(["1", "1"])
        expect(ada.locator(".reply")).to_have_text("It is flat there.")
        expect(ada.locator(".option.right")).to_contain_text("In the middle")
        assert "Ada" not in teacher.content()

        teacher.get_by_label("Next screen").click()
        box(ada, "Your answer").fill("3087")
        click(ada, "Check")
        expect(teacher.locator(".slips li")).to_have_text("1You subtracted.")
        assert not re.search(rb"\b5,?555\b", b"".join(heard))

        postgres.crash()
        try:
            box(bo, "Your answer").fill("5555")
            click(bo, "Check")
            expect(bo.locator(".lesson-bar")).to_contain_text("Not received yet")
            refresh(bo)
            expect(visit(f"{other.url}/calculator").locator(".stage")).to_be_visible()
        finally:
            postgres.start()
        expect(bo.locator(".lesson-bar")).to_contain_text("✓ Received")
        expect(teacher.locator(".figures .forward dd")).to_have_text("1")

        click(teacher, "Students (with names)")
        click(teacher, "Bo")
        click(teacher, "Remove")
        expect(bo.get_by_text("has removed you")).to_be_visible()
        click(teacher, "Marks and settings")
        rows = list(csv.reader(io.StringIO(download(teacher, "Marks as CSV").decode("utf-8-sig"))))
        assert [row[:8] for row in rows[1:]] == [["Ada <i>", "6", "0", "0", "0", "0", "0", "0"]]

        link = teacher.locator("code.secret").text_content()
        key = link.partition("#key=")[2]
        second = visit(link.replace(one.url, other.url))
        expect(second.locator(".big-code")).to_have_text(code)
        assert key not in second.url + second.content() + teacher.url + one.log + other.log
        assert key.encode() not in b"".join(heard)
        expect(visit(second.url).get_by_text("has no key to that class")).to_be_visible()
        click(teacher, "Delete the class")
        click(teacher, "Yes, delete it")
        expect(ada.get_by_text("has ended")).to_be_visible()
        assert "Traceback" not in one.log + other.log


def test_homework_outlasts_a_killed_server_and_a_closed_tab(visit, tmp_path):
    database = f"sqlite:///{tmp_path}/classes.sqlite"
    teacher = Teacher.of_a_new_class(Store(database), LESSON)
    code = teacher.own_class().code
    with Server(database=database) as first:
        ada = join(visit, first.url, code, "Ada")
        choose(ada, "In the middle")
        expect(ada.locator(".explanation")).to_contain_text("A quarter")
        click(ada, "Continue ›")
        box(ada, "Your answer").fill("3087")
        click(ada, "Check")
        expect(ada.locator(".lesson-bar")).to_contain_text("✓ Received")
        first.process.kill()
        assert (tally(teacher, VOTE).solved, tally(teacher, NUMBER).answered) == (1, 1)
        box(ada, "Your answer").fill("5555")
        button(ada, "Check").click()
    with Server(first.port, database=database) as again:
        expect(ada.locator(".praise")).to_be_visible()
        click(ada, "Continue ›")
        later = ada.context.new_page()
        ada.close()
        later.goto(f"{again.url}/join?code={code}")
        for name, text in worked(f"{code} 1", "no-slope").items():
            box(later, name).fill(text)
        click(later, "Check")
        expect(later.get_by_text("The slope f′ is missing")).to_be_visible()
        assert (tally(teacher, NUMBER).solved, tally(teacher, EXERCISE).slips) == (1, {"no-slope": 1})
        assert "Traceback" not in again.log


def test_a_wrong_code_is_named_and_the_name_is_kept(visit, server):
    page = visit(f"{server.url}/join")
    box(page, "Class code").fill("bcd 234")
    box(page, "Your name").fill("Ada")
    box(page, "Your name").press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("no class with this code")
    expect(box(page, "Your name")).to_have_value("Ada")


def test_a_class_on_an_exercise_starts_from_share(visit, server):
    page = visit(f"{server.url}/practice")
    click(page, "Share")
    button(page, "Start a class").click()
    page.get_by_text("At their own pace").click()
    student = join(visit, server.url, page.locator(".big-code").inner_text(), "Ada")
    expect(box(student, "slope o1")).to_be_visible()


def test_a_teacher_writes_a_lesson_in_two_tabs(visit, server):
    page = visit(f"{server.url}/sigmoid")
    click(page, "Share")
    box(page, "Title").fill("Flat")
    click(page, "Add to a lesson")
    click(page, "Write its question")
    box(page, "Text").fill("Now $y$ is [[y|2]]. <script>alert(1)</script>")
    click(page, "A goal on the page")
    expect(page.locator(".editor .prose")).to_contain_text("is 0.73. <script>")
    fill(page, "The page's number", "slope")
    fill(page, "and at most", "0,5")
    click(page, "Start a class")
    expect(page.get_by_role("alert")).to_contain_text("Screen 1 is not ready. The goal is already met")
    fill(page, "and at most", "0,01")

    other = page.context.new_page()
    other.goto(f"{server.url}/perceptron")
    settle(other)
    click(other, "Share")
    click(other, "Flat")
    page.bring_to_front()
    expect(page.locator(".screens li")).to_have_text(["1Flat", "2Perceptron"])
    page.get_by_label("Move the screen down").click()
    expect(page.locator(".screens li")).to_have_text(["1Perceptron", "2Flat"])
    box(page, "Explanation").fill("It is [[u]].")
    click(page, "Preview")
    page.get_by_role("slider", name="Sum u").press("End")
    expect(page.locator(".explanation")).to_contain_text("It is 10.")
    click(page, "Back to the editor")
    saved = json.loads(download(page, "Save as a file"))
    assert [screen["shown"]["page"] for screen in saved["screens"]] == ["perceptron", "sigmoid"]

    click(page, "Delete the lesson")
    click(page, "Bring back the deleted lesson")
    click(page, "All lessons")
    page.get_by_label("Copy: Why XOR needs a layer").click()
    expect(page.locator(".screens li")).to_have_count(8)

    student = visit(f"{server.url}/course")
    click(student, "Open a lesson file")
    upload(student, "flat.json", json.dumps(saved).encode())
    expect(student.locator(".scene .grip").first).to_be_visible()
