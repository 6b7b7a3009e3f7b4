import re
from html import unescape

import pytest

from apps.org.actions.staffing import set_charters
from apps.org.models import Role
from tests.support.cast import invite, who
from tests.support.forms import forms_in, try_out
from tests.support.hostile import poison

pytestmark = pytest.mark.company("demo")


def crawl(client, of_each_shape=1, but="&"):
    """Yields each page. Addresses of one shape differ only in their numbers or their values."""
    queue, seen = ["/"], {}
    while queue:
        path = queue.pop()
        alike = seen.setdefault(re.sub(r"\d+|(?<=sort=)[-\w]+", "", path), set())
        if path in alike or len(alike) == of_each_shape:
            continue
        alike.add(path)
        response = client.get(path)
        assert response.status_code == 200, path
        if response.streaming:
            assert b"".join(response.streaming_content)
        elif response["Content-Type"].startswith("text/html"):
            yield path, response.text
            links = map(unescape, re.findall(r'<a [^>]*href="([/?][^"]*)"', response.text))
            base = path.partition("?")[0]
            queue += [
                base + link if link[0] == "?" else link
                for link in links
                if not re.search(but, link)
            ]
            if re.fullmatch(r"/r/[^/]+/", path):
                queue.append(f"{path}preview/")
    assert len(seen) > 100


@pytest.mark.parametrize("person", ["board", "viewer", "researcher"])
def test_a_crawl_meets_no_error_and_no_button_or_form_that_would_fail(browse, person):
    charters = list(Role.objects.filter(department__name="Quantitative Research"))
    set_charters(who("board"), person=invite("researcher", "viewer"), charters=charters)
    # The narrowest reader and the widest try each order and export. The others add only buttons.
    but = "&" if person == "viewer" else "&|sort=|format="
    forms = {}
    for path, text in crawl(browse(person), but=but):
        for form in forms_in(text):
            address = form.attributes.get("action", path).partition("?")[0]
            forms[address, *form.controls] = path, form
    assert len(forms) > 50
    for path, form in forms.values():
        try_out(browse(person), path, form)


def test_an_auditors_crawl_meets_neither_and_every_authors_markup_as_text(browse, owner):
    poison(owner)
    pages = dict(crawl(browse("auditor"), of_each_shape=2))
    live = re.compile(r'<script>alert|<img src=x|href="javascript|<a href="https://x.invalid"><b>')
    assert [path for path, text in pages.items() if live.search(text)] == []
    assert sum("&lt;script&gt;" in text for text in pages.values()) > 100
