from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from closecall import tables
from closecall.errors import BadInput
from closecall.tables import read_table


def table_of(folder, text):
    (folder / "table.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_table(folder / "table.csv")


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    rows=st.lists(st.tuples(*[st.integers(-(10**6), 10**6).map(lambda n: n / 100)] * 3), min_size=1, max_size=6),
    style=st.sampled_from([(",", "."), (";", ","), (";", "."), ("\t", ","), ("\t", "."), ("|", ".")]),
    line_end=st.sampled_from(["\n", "\r\n", "\r", " \n", "\n\n"]),
    title=st.sampled_from([[], ["Week 12, dry road"], ["sep=;"], ["# exported 2026-01-02", ""]]),
    order=st.permutations(range(3)),
    mark=st.sampled_from(["", "\ufeff"]),
    case=st.sampled_from([str.lower, str.upper, str.title]),
    quote=st.sampled_from(["", '"']),
    trailing=st.booleans(),
)
def test_any_mix_of_ways_to_save_gives_the_same_numbers(
    tmp_path_factory, rows, style, line_end, title, order, mark, case, quote, trailing
):
    (separator, decimal), names = style, ["ped_x", "ped y", "car-speed"]
    cells = [list(map(case, names)), *([str(value).replace(".", decimal) for value in row] for row in rows)]
    lines = [separator.join(quote + row[n] + quote for n in order) + separator * trailing for row in cells]
    table = table_of(tmp_path_factory.getbasetemp(), mark + line_end.join([*title, *lines]))
    columns = [table.numbers(table.names.index(name), name) for name in ("ped_x", "ped_y", "car_speed")]
    assert list(zip(*columns, strict=True)) == rows


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text('ab12,;.\t "#-\n\r()\0e', max_size=40))
def test_no_text_crashes_it(tmp_path_factory, text):
    try:
        table = table_of(tmp_path_factory.getbasetemp(), text)
        assert len(table.numbers(0, "first", "m")) == len(table.lines) > 0
    except BadInput as error:
        assert "table.csv" in str(error)


@pytest.mark.parametrize(
    "text",
    [
        "speed (km/h),x\n36,1\n54,2",
        "Speed [KPH],x\n36,1\n54,2",
        "speed_kmh,x\n36,1\n54,2",
        "speed in km/h,x\n36,1\n54,2",
        "speed,x\nkm/h,m\n36,1\n54,2",
        "speed (m/s),x\n10,1\n15,2",
        "# speed,x\n10,1\n15,2",
        "Year,2026\nspeed,x,y\n10,1,1\n15,2,2",
        "speed,x\n10,1\nspeed,x\n15,2",
        "speed,x\n10,1\n15,2\nTotal,3",
        'speed,x\n"10,0",1\n"15,0",2',
        "speed x\n10  1\n15  2",
        'speed,x,note\n10,1,"wet road,\nretried on\n12 or 13 May"\n15,2,"a ""near"" miss"',
        'note;speed;x\n"' + "a long story\n" * 9 + 'ends";10,0;1\n"and\nanother";15;2',
        'speed,x,note\n10,1,17" wheels\n15,2,19" wheels',
        'speed,"x\n(m)"\n10,1\n15,2',
        "speed,x,note\n10,1\nspeed,x,note\n15,2,last",
        "speed,x\n10,1\n#12.5,3\n# 13,3\n# tried 3 times, in 2026\n15,2",
        "name,speed,x\nslow,10,1\nfast,15,2\nTotal,25,3",
    ],
)
def test_forms_of_one_column(tmp_path, text):
    table = table_of(tmp_path, text)
    assert table.numbers(table.names.index("speed"), "speed", "m/s") == [10, 15]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("speed,x\n10,5,1\n", "line 2: 3 values where 2 are expected. With decimal commas"),
        ('speed,x\n"1,250",1\n', "line 2: speed is '1,250': 1.25 or 1250?"),
        ("speed;x\n1.250;1,5\n", "1.25 or 1250?"),
        ("speed (knots),x\n10,1", "given in knots"),
        ("speed,x,y\nknots,m,m\n10,1,1", "given in knots"),
        ("All speeds in km/h\nspeed,x\n10,1", "the title speaks of km/h"),
        ("speed\nn/a\n10\n11", "line 2: speed is 'n/a'"),
        ("speed,x\n10,1\n#N/A,2", "line 3: speed is '#N/A'"),
        ("speed,x\n10,1\n,2", "line 3: speed is missing"),
        ("speed,x\n1e999,1", "not a finite number"),
        ('speed,x,note\n10,1,"far\n15,2,near\n', "line 2: a quote mark is never closed"),
        ('speed,x,"note\n10,1,far\n15,2,"near"\n20,3,\n', "line 1: a quote mark makes one cell of all up to line 3"),
        ('speed,x,note\n10,1,"far\n15,2,17" wheels\n20,3,\n', "line 2: a quote mark makes one cell"),
        ('speed,x,note\n5,1,wet\n10,1,"\n15,2,"\n', "line 3: a quote mark makes one cell"),
        ('speed,x,note\n10,1,"far\n' + "15,2,near\n" * 20_000, "line 2: a quote mark opens a cell"),
        ("speed,x,note,a,b,c\n" + "5,1,,1,1,1\n" * 3 + '10,1,"new\n15,2,"new"', "line 5: a quote mark makes one cell"),
        ("name,speed,x,a,b\n#3 again,15,2\nslow,10,1,1,1", "line 2: is '#3 again' a comment or a row?"),
        ("name,speed,x\nslow,10,1\n#3 again,15,2", "line 3: is '#3 again' a comment or a row?"),
        ("name,speed,x\nslow,10,1\nfast,20,1\naverage,15,1", "line 4: is 'average' a row of data"),
        ("5,1\nspeed,x,note\n10,1,a\n15,2,b", "line 1: a row of numbers stands above"),
        ("speed,x\n", "no rows of numbers"),
        ("speed,x\n10,1".encode("utf-16"), "save it as CSV UTF-8"),
    ],
    ids=lambda text: ascii(text[:40]),
)
def test_what_is_broken_or_ambiguous_is_refused_with_its_cause(tmp_path, text, message):
    with pytest.raises(BadInput) as refusal:
        table_of(tmp_path, text).numbers(0, "speed", "m/s")
    assert message in str(refusal.value)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(
    notes=st.lists(
        st.sampled_from(["", "far", '"far', 'far"', '"', '17" rim', '"a\nb"', '""']), min_size=3, max_size=6
    ),
    column=st.integers(0, 3),
    separator=st.sampled_from(",;\t"),
)
def test_quote_marks_never_lose_a_row_in_silence(tmp_path_factory, notes, column, separator):
    rows = [["speed", "x", "y"], *([str(10 + n), "1.5", "2"] for n in range(len(notes) - 1))]
    notes[0] = notes[0] or "note"
    lines = [separator.join([*row[:column], note, *row[column:]]) for row, note in zip(rows, notes, strict=True)]
    with suppress(BadInput):
        table = table_of(tmp_path_factory.getbasetemp(), "\n".join(lines))
        if "speed" in table.names:  # else its reader says that the column is missing
            assert table.numbers(table.names.index("speed"), "speed") == [int(row[0]) for row in rows[1:]]


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(tables.MAX_BYTES + 1)
    with pytest.raises(BadInput, match="larger than the limit"):
        read_table(tmp_path / "huge.csv")
