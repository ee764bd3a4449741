"""`rr-index serve` in real Chromium."""

from urllib.parse import urlencode

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from rr_indexer.curation.correction_log import in_force, read_log
from tests.server.explorer.archive import MARKUP, ODD_ID, TWINS, id_of
from tests.server.proxy.serving import serving
from tests.support.browser import chromium, resize
from tests.support.relay import Relay, Response


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


@pytest.fixture(scope="module")
def served(browser, archives):
    with archives("embedded") as (settings, store), serving(settings) as http:
        yield f"{http.url}/_rr/", store


def press(browser, *keys):
    ActionChains(browser).send_keys(*keys).perform()


def tab_to(browser, text):
    for _ in range(80):
        press(browser, Keys.TAB)
        if text in browser.execute_script(
            "const e = document.activeElement; return e.ariaLabel || e.textContent.replace(/\\s+/g, ' ')"
        ):
            assert browser.switch_to.active_element.value_of_css_property("outline-style") != "none"
            return
    pytest.fail(f"The Tab key does not reach {text}")


def follow(browser, action):
    browser.execute_script("window.left = false")
    action()
    loaded = "return window.left === undefined && document.readyState === 'complete'"
    WebDriverWait(browser, 60, poll_frequency=0.05).until(lambda _: browser.execute_script(loaded))


def enter(browser, *keys):
    follow(browser, lambda: press(browser, *keys, Keys.ENTER))


def text_of(browser, selector):
    return browser.find_element(By.CSS_SELECTOR, selector).text


@pytest.mark.parametrize("width", [320, 1280])
def test_every_page_is_styled_fits_the_screen_and_asks_only_this_server(browser, served, width):
    root, store = served
    anton = id_of(store, "Anton Velder")
    resize(browser, width)
    browser.get_log("browser")
    for path in (
        *("", "names", "names?name=Velder", "term", "term?term=crate", "review", "?q=Velder+cargo"),
        *("?q=Barrada&view=compare", f"entity/{anton}", f"entity/{TWINS[0]}/correct"),
        f"document?{urlencode({'id': ODD_ID})}",
    ):
        browser.get(root + path)
        fetched = browser.execute_script("return performance.getEntriesByType('resource').map(e => e.name)")
        assert all(url.startswith(root) for url in fetched), path
        assert browser.find_element(By.CSS_SELECTOR, "main").value_of_css_property("display") == "flex"
        assert browser.execute_script("return document.documentElement.scrollWidth") <= width, path
        controls = browser.find_elements(By.CSS_SELECTOR, "input:not([type=hidden]), button")
        assert all(control.accessible_name for control in controls), path
        assert browser.get_log("browser") == [], path
    assert browser.title == f"Odd {MARKUP} · rr-index"


def test_searching_by_keyboard_and_going_back(browser, served):
    resize(browser, 1280)
    browser.get(served[0])
    press(browser, Keys.TAB * 3)
    enter(browser, "International Monetary Fund")
    assert text_of(browser, "h1").startswith("4 stories")
    tab_to(browser, "Switch off: entity")
    enter(browser)
    assert "Switch on: entity" in browser.switch_to.active_element.accessible_name
    tab_to(browser, "Switch off: IMF")
    enter(browser)
    assert text_of(browser, "h1").startswith("2 stories")
    browser.back()
    assert text_of(browser, "h1").startswith("4 stories")


def test_a_bar_of_the_timeline_leads_to_its_stories(browser, served):
    root, store = served
    browser.get(f"{root}entity/{id_of(store, 'Anton Velder')}")
    follow(browser, browser.find_element(By.CSS_SELECTOR, ".bars rect").click)
    assert text_of(browser, "h1") == "4 stories"
    assert "Until 31 Jan 2020" in text_of(browser, ".chips")


def test_merging_and_undoing_by_keyboard(browser, served):
    root, store = served
    browser.get(f"{root}review")
    tab_to(browser, "Yes, merge")
    enter(browser)
    assert text_of(browser, "[role=status]").startswith("Merged Ines Barrada")
    assert len(in_force(read_log(store))) == 1
    tab_to(browser, "Undo")
    enter(browser)
    assert text_of(browser, "[role=status]").startswith("Undone")
    assert not in_force(read_log(store))


def test_a_form_on_another_site_corrects_nothing(browser, served):
    root, store = served
    form = f"""<form method="post" action="{root}corrections/suppress">
        <input name="entity" value="{TWINS[0]}"><button>Go</button></form>"""
    with Relay("http://unused.invalid") as site:
        site.intercept = lambda *_: Response(200, form.encode(), {"content-type": "text/html"})
        browser.get(site.url)
        follow(browser, browser.find_element(By.TAG_NAME, "button").click)
    assert "only from the explorer's own pages" in text_of(browser, "main")
    assert not in_force(read_log(store))
