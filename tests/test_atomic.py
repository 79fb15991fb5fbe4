import errno
import os

import pytest

from keyspan.runtime.atomic import replacing, replacing_together


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if path.is_file()}


def write(path, text, then=None):
    with replacing(path) as stream:
        stream.write(text.encode())
        stream.flush()
        if then:
            raise then


@pytest.mark.parametrize("stop", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left")])
def test_a_stopped_write_leaves_only_the_earlier_file(tmp_path, stop):
    write(tmp_path / "a", "old")
    with pytest.raises(type(stop)):
        write(tmp_path / "a", "new", then=stop)
    assert contents(tmp_path) == {"a": "old"}


def test_files_written_together_change_only_at_the_end(tmp_path):
    write(tmp_path / "a", "old")
    with replacing_together():
        write(tmp_path / "a", "new")
        write(tmp_path / "b", "new")
        assert (tmp_path / "a").read_text() == "old"
    assert contents(tmp_path) == {"a": "new", "b": "new"}


def test_a_failed_write_cancels_those_that_go_with_it(tmp_path):
    write(tmp_path / "a", "old")
    with pytest.raises(KeyboardInterrupt), replacing_together():
        write(tmp_path / "a", "new")
        write(tmp_path / "b", "new", then=KeyboardInterrupt())
    assert contents(tmp_path) == {"a": "old"}


def test_a_failed_rename_brings_back_the_files_already_replaced(tmp_path):
    write(tmp_path / "a", "old")
    with pytest.raises((IsADirectoryError, PermissionError)), replacing_together():
        for name in "abc":
            write(tmp_path / name, "new")
        (tmp_path / "c").mkdir()
    assert contents(tmp_path) == {"a": "old"}


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such rights")
def test_a_private_file_stays_private(tmp_path):
    write(tmp_path / "a", "old")
    (tmp_path / "a").chmod(0o600)
    write(tmp_path / "a", "new")
    assert (tmp_path / "a").stat().st_mode & 0o777 == 0o600
