import re
import runpy
from pathlib import Path

PAGE = Path(__file__).parents[1] / "docs" / "how-it-works.md"
TEXT = PAGE.read_text(encoding="utf-8")


def test_the_examples_run_as_one_program(tmp_path):
    program = tmp_path / "examples.py"
    program.write_text("".join(re.findall(r"```python\n(.*?)```", TEXT, re.DOTALL)), "utf-8")
    names = runpy.run_path(str(program))
    assert names["loss"] < 0.05
    assert "LeakyReLU" in names


def test_every_link_leads_to_a_file():
    links = re.findall(r"\]\((\S+)\)", TEXT)
    assert links
    assert [link for link in links if not (PAGE.parent / link).is_file()] == []
