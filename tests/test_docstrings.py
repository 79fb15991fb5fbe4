"""Each public function tells its arguments, result and errors, with an example that runs."""

import doctest
import inspect

import pytest

import keyspan

PUBLIC = [getattr(keyspan, name) for name in keyspan.__all__]
METHODS = [member for name, member in vars(keyspan.Model).items() if not name.startswith("_")]
FUNCTIONS = list(filter(inspect.isfunction, [*PUBLIC, *METHODS]))


@pytest.mark.parametrize("function", FUNCTIONS, ids=lambda function: function.__qualname__)
def test_docstring_is_whole_and_true(function, request, tmp_path, monkeypatch):
    text, signature = inspect.getdoc(function), inspect.signature(function)
    arguments = text.partition("Args:")[2].partition("\n\n")[0]
    assert [name for name in signature.parameters if name not in f"self {arguments}"] == []
    assert "Raises:" in text
    assert "Returns:" in text or signature.return_annotation is None

    monkeypatch.chdir(tmp_path)
    names = {"keyspan": keyspan}
    if "bart_folder" in text:
        names["bart_folder"] = request.getfixturevalue("networks")["bart"]
    examples = doctest.DocTestParser().get_doctest(text, names, function.__name__, None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert (failed, attempted > 0) == (0, True)
