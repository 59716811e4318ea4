import re

import pytest

from descant.pictures.page import live_script, page_script, page_style, recorded_style


@pytest.mark.parametrize(
    ("script", "name"), [(live_script, "mountLive"), (page_script, "mountRoll")]
)
def test_a_script_is_plain_and_has_each_module_before_its_users(script, name):
    text = script()
    assert text.startswith(f"var {name} = ")
    assert not re.search(r"^(import|export)\b", text, re.MULTILINE)
    imports = list(re.finditer(r'const \{([^}]*)\} = modules\["([^"]+)"\];', text))
    assert imports
    for found in imports:
        scope = text[: found.start()].split(f'modules["{found[2]}"] = ')[1]
        exported = re.search(r"^return \{ (.*) \};$", scope, re.MULTILINE)[1].split(", ")
        assert set(re.findall(r"\w+", found[1])) <= set(exported), found[0]


@pytest.mark.parametrize("part", [live_script, page_script, page_style, recorded_style])
def test_a_page_can_hold_it_inline(part):
    assert not re.search(r"</script|</style|<!--", part(), re.IGNORECASE)
