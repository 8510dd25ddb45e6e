"""The HTML pages, in Chromium."""

import shutil
from itertools import pairwise
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from support.guild import RULE, add_guild

MARKUP = "</script><img src=x onerror=alert(1)>{{7*7}}"
PHONE = {"width": 360, "height": 740}


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """A function that opens a page at a phone's width. The page must load nothing else, and raise nothing."""
    page, trouble = browser.new_page(viewport=PHONE), []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("request", lambda request: request.is_navigation_request() or trouble.append(request.url))

    def open_page(name, fragment=""):
        page.goto(Path(name).resolve().as_uri() + fragment)
        return page

    yield open_page
    assert (trouble, page.locator("img").count()) == ([], 0)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    page.close()


def column(page, number):
    return page.locator(f"tbody > tr:visible:not(.details) > td:nth-child({number})").all_inner_texts()


def test_a_voter_can_find_and_check_their_row(cli, hub, visit):
    tool = add_guild(hub)
    for day in range(1, 11):
        hub.projects.commit(tool, "cy", f"2025-07-{day:02}")
    hub.projects.open_issue(hub.add_repository("guild", "secret-plan", private=True), "bob", "2025-02-01")
    cli.ok("sync --project guild --period 2025 --include-private")
    exception = f'[[include]]\npeople = ["outsider"]\nreason = "{MARKUP}"\n'
    Path("rule.toml").write_text(RULE.replace("Election", MARKUP) + exception)
    snapshot = cli.json("roll rule.toml --html roll.html")["snapshot"]
    assert "secret-plan" not in Path("roll.html").read_text()

    page = visit("roll.html", "#OUTSIDER")
    assert (page.inner_text("h1"), MARKUP in page.inner_text(".details")) == (MARKUP, True)
    assert all(words in page.inner_text("body") for words in ("at least 2 contributions", "no gaps", snapshot))
    assert page.locator(".figure").all_inner_texts() == ["0", "1", "4", "0", "0", "0", "10", "0", "0", "0", "0", "0"]
    page.click("th >> text=Count")
    assert (column(page, 1), column(page, 3)) == (["cy", "Ada", "bob", "outsider"], ["10", "3", "1", "1"])
    page.fill("#search", "@CY")
    assert column(page, 1) == ["cy"]
    page.click("td >> text=cy")
    links = [link.get_attribute("href") for link in page.locator(".details:visible a").all()]
    assert len(links) == 2, "enough to prove it"
    assert all("/guild/tool/commit/" in link for link in links)


def test_a_report_shows_what_is_unknown_and_hides_what_is_private(cli, hub, visit):
    ada, bob = hub.viewer, hub.add_user("bob")
    tool, secret = hub.add_repository(bob, "tool"), hub.add_repository(ada, "secret-plan", private=True)
    for who, where, day, count in ((ada, secret, "01-10", 2), (bob, tool, "01-20", 10), (bob, tool, "02-10", 1)):
        hub.contribute(who, "commit", where, f"2025-{day}", count=count)
    cli.ok(f"sync {ada.login} bob --facet contributions --period 2025-01..2025-02")
    Path("team.csv").write_text(f"login,team\n{ada.login},{MARKUP}\nbob,core\n")

    done = cli("report --file team.csv --period 2025Q1 --by team --by repository --html report.html")

    assert (done.exit_code, "secret-plan" in Path("report.html").read_text()) == (3, False)
    page = visit("report.html")
    assert page.locator(".figure").all_inner_texts() == ["12", "1", "?"]
    assert "bob" in page.inner_text(".warning")
    page.click("th >> text=total")
    assert (column(page, 1), column(page, 2)) == (["core", MARKUP], ["bob/tool", "(private)"])
    assert page.locator("tfoot td").last.inner_text() == "≥13"


def test_large_figures_do_not_overlap_on_a_phone(cli, hub, visit):
    tool = hub.add_repository(bob := hub.add_user("bob"), "tool")
    for month in range(1, 13):
        hub.contribute(bob, "commit", tool, f"2025-{month:02}-10", count=28_888)
    cli.ok("sync bob --facet contributions --period 2025")
    cli.ok("report bob --period 2025 --html report.html")

    boxes = [figure.bounding_box() for figure in visit("report.html").locator(".figure").all()]

    assert len(boxes) == 12
    assert all(left["x"] + left["width"] <= right["x"] for left, right in pairwise(boxes))
