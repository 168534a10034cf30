import pytest

from closecall.errors import BadInput, Unavailable
from closecall.simulators.prosivic.fields import field, field_paths
from closecall.simulators.prosivic.idl import type_in


@pytest.fixture
def read(tmp_path):
    def read(text, name="Sim::A"):
        (tmp_path / "types.idl").write_bytes(text.encode())
        return type_in(tmp_path / "types.idl", name)

    return read


def keys_of(kind):
    return [name for name, marks in kind.__idl_field_annotations__.items() if marks.get("key")]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_idl_as_opendds_users_write_it(read, line_end):
    text = """\ufeff/* Types, in m/s² */
        #ifndef SIM_IDL
        #define SIM_IDL
        #include "orbsvcs/TimeBase.idl"
        #define COUNT 40
        module Sim { enum Kind { CAR, MAN }; typedef sequence<double>Numbers; const string DOCS = "file://a;b";
          #pragma DCPS_DATA_TYPE "Sim::A"
          #pragma DCPS_DATA_KEY "Sim::A name"  // @optional
          struct A { string name; @key long id; Kind kind; boolean from; double values[COUNT]; Numbers more; };
        };
        #endif""".replace("\n", line_end)
    kind = read(text)
    assert field_paths(kind) == ["name", "id", "kind", "from_", "values", "values[0]", "more", "more[0]"]
    assert keys_of(kind) == ["name", "id"]
    sample = kind.deserialize(kind("car", 1, 0, True, list(map(float, range(40))), []).serialize())
    assert field(sample, "values[15]") == 15
    with pytest.raises(Unavailable, match="lacks the struct Sim::Radar; it has Sim::A"):
        read(text, "Sim::Radar")


@pytest.mark.parametrize(
    "body",
    [
        "struct A { @key long a, b; long c; };",
        "struct A { @key long a; @key(TRUE) long b[2]; @key(FALSE) long c; };",
        "struct A { long a, b, c; };\n#pragma keylist A a b\n",
    ],
)
def test_keys_in_each_notation(read, body):
    assert keys_of(read(f"module Sim {{ {body} }};")) == ["a", "b"]


@pytest.mark.parametrize(
    ("third_line", "words"),
    [
        ("#ifdef V2\nstruct B { long b; };\n#endif", "line 3: #ifdef is not supported"),
        ("struct B { @optional long b; };", "line 3: @optional"),
        ("@extensibility(MUTABLE) struct B { long b; };", "line 3: @extensibility"),
        ("struct B { wstring b; };", "line 3: wstring"),
        ("struct B { double b[3][3]; };", r"line 3: .*b\[3\]\[3\].* arrays of one dimension"),
        ("union B switch (long) { case 1: long b; };", "line 3: .*union B"),
        ("struct B { long b };", "line 3: .*long b }"),
        ("stray\nstruct B { long b; };", "line 3: cannot read 'stray struct B"),
        ("struct B { sequence<B> b; };", "contains itself"),
        ("", "lacks the struct Sim::B"),
    ],
)
def test_what_cannot_be_read_rightly_is_refused_by_name(read, third_line, words):
    with pytest.raises(Unavailable, match=words):
        read(f"module Sim {{ /* one\n*/ enum E {{ X }}; struct C {{ E e; }};\n{third_line}\nstruct A {{ B b; }}; }};")


def test_an_empty_file_and_a_huge_one(read):
    with pytest.raises(Unavailable, match="it has none"):
        read("")
    with pytest.raises(BadInput, match="larger than the limit"):
        read(" " * 10**6)
