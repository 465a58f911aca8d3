"""The report, as a user reads it in Chromium."""

import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from replaying import bag_of, params_of, replay, write_joined

# Milliseconds. Generous, since nothing here is a test of speed.
PATIENCE = 60_000
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium")
    assert path, "chromium is not on the PATH"
    with sync_playwright() as playwright:
        # Chromium's sandbox refuses to run as root.
        yield playwright.chromium.launch(executable_path=path, chromium_sandbox=os.geteuid() != 0)


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a report. At the end it must have loaded nothing, and raised no error."""
    page = browser.new_page(viewport={"width": 1280, "height": 900})
    page.set_default_timeout(PATIENCE)
    path, faults = tmp_path / "report.html", []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda line: line.type == "error" and faults.append(line.text))
    page.on("request", lambda request: request.url != path.as_uri() and faults.append(request.url))

    def open_report(bag, params):
        replay(bag, params, "--report", path)
        page.goto(path.as_uri())
        return drawn(page)

    yield open_report
    page.close()
    assert faults == []


def drawn(page):
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")
    return page


def span(page, chart):
    return page.locator(f"#{chart} > div").evaluate("plot => plot.layout.xaxis.range")


def point_at(page, chart, seconds):
    area = page.locator(f"#{chart} .nsewdrag")
    area.evaluate("area => area.scrollIntoView({block: 'center'})")
    box, (start, end) = area.bounding_box(), span(page, chart)
    x = box["x"] + box["width"] * (seconds - start) / (end - start)
    page.mouse.move(x, box["y"] + box["height"] / 2, steps=3)


def test_a_drag_zooms_every_chart_and_a_curve_gives_what_was_measured(opened):
    page = opened(bag_of("shake-1"), params_of("shake-1"))
    point_at(page, "shear_force", 1.95)
    page.mouse.down()
    point_at(page, "shear_force", 2.065)
    page.mouse.up()
    peak = page.locator("#peaks tr", has_text="Shear force (N), left").locator("td")
    expect(peak.nth(2)).to_have_text("2.060 s")
    assert float(peak.nth(1).inner_text()) == pytest.approx(3.67, abs=0.1)
    assert span(drawn(page), "states") == pytest.approx([1.95, 2.065], abs=0.005)
    expect(page.locator("#events tr", has_text="LOST")).to_be_hidden()

    point_at(page, "shear_force", 2.06)
    expect(page.locator("#shear_force .hoverlayer")).to_contain_text(peak.nth(1).inner_text())
    page.get_by_role("button", name="Whole recording").click()
    expect(page.locator("#events tr", has_text="LOST")).to_be_visible()


def test_the_alarm_and_the_end_of_friction_are_two_things(opened):
    page = opened(bag_of("fade-1"), params_of("fade-1"))
    chart = page.locator("#utilization > div")
    expect(chart).to_contain_text("slip.threshold 0.9")
    alarm, ran_out = re.findall(r"(?:slip alarm|friction ran out) (\S+) s", chart.text_content())
    assert 2.384 < float(alarm) < float(ran_out) < 2.593, "as the simulator's truth has it"
    summary = page.locator("#summary")
    expect(summary).to_contain_text("fading squeeze")
    expect(summary).to_contain_text(re.compile(r"alarm for (left|right) came at 2\.4"))


def test_low_friction_is_set_beside_its_parameter_and_a_narrow_window_stays_legible(opened):
    page = opened(bag_of("slick-1"), params_of("slick-1"))
    story = page.locator("#story")
    expect(story).to_contain_text(re.compile(r"friction of 0\.8\d, but its mu is 1\.57"))
    expect(story).to_contain_text(re.compile(r"sources\.(left|right)\.mu"))
    page.set_viewport_size({"width": 380, "height": 700})
    page.reload()
    drawn(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    heights = page.locator("figure text:visible").evaluate_all(
        "texts => texts.map(text => text.getBoundingClientRect().height)"
    )
    assert min(heights) >= 12


def test_the_worst_pick_leads_with_its_close_up_and_a_click_shows_another(opened, tmp_path):
    write_joined(tmp_path / "bag.mcap", ["carry-1"] * 3 + ["twist-1"])
    page = opened(tmp_path / "bag.mcap", params_of("carry-1"))
    expect(page.locator("#picks tbody tr").first).to_contain_text("twist")
    expect(page.locator("#view")).to_have_text("Pick 4: held, slipped")
    start, end = span(page, "torque")
    assert 14 < start < 17 < end <= start + 4
    expect(page.locator("#story")).not_to_contain_text("several statuses")
    page.get_by_role("button", name="2", exact=True).click()
    expect(page.locator("#view")).to_contain_text("Pick 2: released")
    assert span(drawn(page), "torque") == pytest.approx([4.8, 9.15], abs=0.1)
    page.get_by_role("button", name="Whole recording").click()
    assert span(drawn(page), "torque") == pytest.approx([0, 18], abs=0.1)


def test_names_stay_text(opened, tmp_path):
    name = "</script><b>&amp;%{x}$x$<!--"
    params = tmp_path / "params.yaml"
    params.write_text(params_of("fade-1").read_text().replace("left:", f"'{name}':"))
    page = opened(bag_of("fade-1"), params)
    for place in ("#utilization .legend", "#peaks", "#events", "#parameters"):
        expect(page.locator(place)).to_contain_text(name)
