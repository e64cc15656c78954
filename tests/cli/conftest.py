import json

import pytest

from ssal_core.cli.main import main


@pytest.fixture
def ssal(capsys):
    """Run a command that should work. Gives its JSON document, or else its text."""

    def run(*args):
        main([str(arg) for arg in args])
        out = capsys.readouterr().out
        return json.loads(out) if "--json" in args else out

    return run


@pytest.fixture
def refusal(capsys):
    """Run a command that should fail. Gives its one line of cause."""

    def run(*args):
        with pytest.raises(SystemExit) as stop:
            main([str(arg) for arg in args])
        out, err = capsys.readouterr()
        assert stop.value.code != 0 and out == ""
        (cause,) = [line for line in err.splitlines() if not line.endswith("%")]
        return cause

    return run
