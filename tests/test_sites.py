"""The sources of docs sites."""

import pytest

from core.files.formats import read_file


def outline(path, text):
    """Each piece of text, after the headings that cover it."""
    path.write_text(text, encoding="utf-8")
    found, above = [], []
    for block in read_file(path, None):
        if block.kind == "heading":
            above = [*(heading for heading in above if heading.level < block.level), block]
        elif block.text:
            label = [block.kind] if block.kind in ("title", "notice") else [one.text for one in above if one.text]
            found.append(" > ".join([*label, block.text]))
    return found


TABS = {
    "docusaurus.mdx": """import Tabs from '@theme/Tabs';
import {
  A, B } from "@site/x"

export const meta = {
  a: 1,
};

## Logs {#logs}

<Tabs groupId="os" values={[{label: 'Linux', value: 'a'}]}>
  <TabItem value="a" label="Linux" default>
    In **var**.
  </TabItem>
  <TabItem value="b" label="macOS">In Library.</TabItem>
</Tabs>

{/* not yet */}
Kept a week.
""",
    "mkdocs.md": '## Logs\n\n=== "Linux"\n\n    In var.\n\n=== ":material-apple: macOS"\n\tIn Library.\n\nKept a week.',
    "gitbook.md": """## Logs
{% tabs %}
{% tab title="Linux" %}
In var.
{% endtab %}
{% tab title="macOS" %}
In Library.
{% endtab %}
{% endtabs %}
Kept a week.""",
    "hugo.md": """## Logs
{{< tabs "os" >}}
{{% tab "Linux" %}} In var. {{% /tab %}}
{{< tab name="macOS" >}}
In Library.
{{< /tab >}}
{{< /tabs >}}
Kept a week.""",
    "myst.md": """(logs)=
## Logs
::::{tab-set}
:::{tab-item} Linux
:sync: a
In var.
:::
:::{tab-item} macOS
In Library.
:::
::::
Kept a week.""",
    "sphinx.rst": """.. _logs:

Logs
====

.. tabs::

   .. group-tab:: Linux

      In :file:`var`.

   .. tab:: macOS

      In :ref:`Library <lib>`.

.. toctree::
   :hidden:

   other

.. a comment

Kept a week.
""",
    "built.html": """<h2>Logs</h2><ul role=tablist><li role=tab>Linux<li role=tab>macOS</ul>
<div role=tabpanel>In var.</div><div role=tabpanel hidden>In Library.</div><p>Kept a week.</p>""",
}


@pytest.mark.parametrize("name", TABS)
def test_tabs_stand_under_their_labels(tmp_path, name):
    expected = ["Logs > Linux > In var.", "Logs > macOS > In Library.", "Logs > Kept a week."]
    assert outline(tmp_path / name, TABS[name]) == expected


@pytest.mark.parametrize(
    ("name", "box"),
    [
        ("a.md", ":::danger[Data loss]\nIt overwrites.\n:::"),
        ("a.md", "::: warning Data loss\n\nIt overwrites.\n\n:::"),
        ("a.md", '!!! warning inline end "Data loss"\n    It overwrites.'),
        ("a.md", "/// warning | Data loss\nIt overwrites.\n///"),
        ("a.md", "```{admonition} Data loss\n:class: tip\nIt overwrites.\n```"),
        ("a.md", "> [!WARNING] Data loss\n> It overwrites."),
        ("a.md", '{% hint style="danger" %}\n**Data loss: **It overwrites.\n{% endhint %}'),
        ("a.md", '{% callout title="Data loss" %}\nIt overwrites.\n{% /callout %}'),
        ("a.md", "Data loss\n: It overwrites."),
        ("a.md", "Data loss: It overwrites.\n{: .warning }"),
        ("a.md", '{% include note.html type="x" content="Data loss: It overwrites." %}'),
        ("a.md", '<div class="note" markdown="1">\n**Data loss:** It overwrites.\n</div>'),
        ("a.mdx", '<Warning title="Data loss">It overwrites.</Warning>'),
        ("a.rst", ".. admonition:: Data loss\n   :class: x\n\n   It overwrites."),
        ("a.rst", ".. warning:: Data loss: It\n   overwrites."),
    ],
)
def test_an_admonition_is_text_and_covers_nothing_after_it(tmp_path, name, box):
    assert outline(tmp_path / name, f"{box}\n\nAfter.\n") == ["Data loss: It overwrites.", "After."]


@pytest.mark.parametrize(
    ("name", "source", "shown"),
    [
        ("a.md", "Use `{{ name }}` and `<Tab>`.", "Use {{ name }} and <Tab>."),
        ("a.md", "Use {% raw %}{{ name }}{% endraw %}.", "Use {{ name }}."),
        ("a.md", "```js\nimport a from 'b'\n```", "import a from 'b'"),
        ("a.md", "Type <Your Name> here.", "Type <Your Name> here."),
        ("a.md", "---\nfee: 5\n---\nPay {{ page.fee }} to {{ site.owner }}.", "Pay 5 to …."),
        ("a.md", 'See [this]({{ site.url }}/a) or [that]({{< ref "b" >}}).', "See this or that."),
        (
            "a.md",
            "{% comment %}A{% endcomment %}{# B #}New [a](https://a.example){:target=x}",
            "New a (https://a.example)",
        ),
        ("a.mdx", 'Go <Link to="https://a.example/b">here</Link>{" "}now.', "Go here (https://a.example/b) now."),
        ("a.md", 'A {{< term text="Pod" id="x" >}} runs. :warning:', "A Pod runs. ⚠"),
        ("a.md", '{% embed url="https://a.example/v" %}', "https://a.example/v"),
        ("a.rst", "See `the form <https://a.example>`_ for |name|.", "See the form (https://a.example) for …."),
        ("a.rst", "Open :menuselection:`File --> Save`.\n\n.. include:: other.txt", "Open File › Save."),
        ("a.md", "Half price[^1].\n\n# Other\n\n[^1]: With a card.", "Half price (With a card)."),
        (
            "a.html",
            '<p>Free<sup><a href="#fn:1">1</a></sup>.<ol><li id="fn:1">In May <a href="#fnref:1">↩</a></ol>',
            "Free (In May).",
        ),
        ("a.html", "<p>Write {{name}} in the template.</p>", "Write {{name}} in the template."),
    ],
)
def test_markup_goes_and_the_authors_text_stays(tmp_path, name, source, shown):
    assert outline(tmp_path / name, source) == [shown]


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.md", "---\ntitle: 'Fees: 2026'\nlayout: page\n---\nText."),
        ("a.md", "---\ntitle: Fees: 2026\n---\nText."),
        ("a.md", '+++\ntitle = "Fees: 2026"\n+++\nText.'),
        ("a.md", "title: Fees: 2026\n---\nText."),
        ("a.html", "<title>Fees: 2026</title><section>Text.</section>"),
        ("a.html", "{% block title %}Fees: 2026{% endblock %}{% block content %}<p>Text.</p>{% endblock %}"),
    ],
)
def test_a_declared_title_comes_first(tmp_path, name, source):
    assert outline(tmp_path / name, source) == ["title > Fees: 2026", "Text."]


def test_text_that_is_only_in_front_matter(tmp_path):
    page = """---
permalink: /help/
meta_title: Words for the search engines
intro: We answer **within** two days.
faqs:
  - question: Is parking free?
    answer: Yes, always.
---
Write to us."""
    expected = ["We answer within two days.", "Is parking free? > Yes, always.", "Write to us."]
    assert outline(tmp_path / "a.md", page) == expected


def test_backticks_round_a_box_do_not_open_code(tmp_path):
    page = "```{note}\nOne.\n```\n\n```{toctree}\nother\n```\n\n:::tip\nTwo.\n:::\n\n```\n:::three\n```"
    assert outline(tmp_path / "a.md", page) == ["One.", "Two.", ":::three"]


def test_a_draft_is_left_out(tmp_path):
    [only] = outline(tmp_path / "a.md", "---\ndraft: true\n---\nPrices will double.")
    assert only.startswith("notice > ")


def test_tabs_inside_a_step_keep_the_steps_together(tmp_path):
    page = '1. Install it.\n\n    === "Linux"\n\n        Use apt.\n\n2. Start it.'
    assert outline(tmp_path / "a.md", page) == ["1. Install it.", "  Linux:", "  Use apt.", "2. Start it."]
