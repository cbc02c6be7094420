import re
from pathlib import Path

MANUAL = Path(__file__).parents[3] / "docs" / "confidence_profile.md"


def test_the_examples_in_the_manual_run():
    names = {}
    for example in re.findall(r"```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.S):
        exec(example, names)
    assert names["decision"].laev == ["Drug"]
    assert names["check"].flagged == []
    assert -0.5 < names["hierarchy"].mean["overall"] < -0.1
