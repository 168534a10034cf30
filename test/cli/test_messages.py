"""Its successful builds serve every test that needs another project's messages."""

import pytest
from support.command import closecall


@pytest.mark.parametrize(
    ("files", "status", "words"),
    [
        ({"README.md": ""}, 2, "'my-clone' is not a ROS package's name"),
        ({"package.xml": "<name>my_msgs</name>"}, 2, "holds no msg/*.msg"),
        ({"package.xml": "<name>my_msgs</name>", "msg/A copy.msg": ""}, 2, "only letters and digits"),
        ({"package.xml": "<name>my_msgs</name>", "msg/A.msg": "absent_msgs/B b"}, 3, "Findabsent_msgs"),
    ],
)
def test_a_package_that_cannot_be_built_is_named_and_exports_nothing(tmp_path, files, status, words):
    (tmp_path / "my-clone/msg").mkdir(parents=True)
    for name, text in files.items():
        (tmp_path / "my-clone" / name).write_text(text)
    done = closecall("messages", tmp_path / "my-clone", env={"XDG_CACHE_HOME": str(tmp_path)}, status=status)
    assert words in done.stderr
    assert not done.stdout
