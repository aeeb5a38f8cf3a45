import io
import json
import os
import tracemalloc
import zipfile
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from random import Random

import numpy as np
import pytest

from sharkboard.cli.packs import replay
from sharkboard.diagnostics.logs import LogError
from sharkboard.diagnostics.logs.reader import Log, read_log
from sharkboard.power.replay import replay_log
from sharkboard.power.values import Reading
from sharkboard.protocol.chemistry import Chemistry
from sharkboard.settings.power import BatterySettings


def rows_of(log):
    rows = zip(log.seconds, log.volts, log.amps, strict=True)
    return [(t, Reading(volts, None if np.isnan(amps) else amps)) for t, volts, amps in rows]


def read(saved):
    """The rows, and the notes as one text."""
    log = Log(saved if isinstance(saved, bytes) else saved.encode())
    return rows_of(log), " ".join(log.notes)


def replayed(text):
    log = Log(text if isinstance(text, bytes) else text.encode())
    return replay_log(log.seconds, log.volts, log.amps, BatterySettings())


CLEAN = "seconds,volts,amps\n0,2.9,0.25\n16.5,2.875,0.25\n1200,2.4,0.2\n"
ROWS = [(0, Reading(2.9, 0.25)), (16.5, Reading(2.875, 0.25)), (1200, Reading(2.4, 0.2))]
DANISH = CLEAN.replace(",", ";").replace(".", ",")
SAVED = {
    "semicolons and decimal commas": DANISH,
    "thousands points": DANISH.replace("1200", "1.200"),
    "thousands commas": CLEAN.replace("1200", '"1,200"'),
    "thousands spaces": DANISH.replace("1200", "1\u202f200"),
    "quoted decimal commas": "\n".join('"' + line.replace(";", '","') + '"' for line in DANISH.split()),
    "BOM and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "UTF-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "title in Windows' code page": ("sep=;\nMåling af volts og seconds, 2024\n\n" + DANISH).encode("cp1252"),
    "blank rows": CLEAN.replace("\n", "\n\n,,\n"),
    "letter case and spaces": CLEAN.upper().replace(",", " , "),
    "repeated header": CLEAN.replace("1200", "Seconds,Volts,Amps\n1200"),
    "units in the header": "Seconds (s),Volts [mV],Current_mA\n0,2900,250\n16.5,2875,250\n1200,2400,200",
    "unannounced thousandths": "seconds,volts,amps\n0,2900,250\n16.5,2875,250\n1200,2400,200",
    "other columns and order": "amps,note,volts,seconds\n-.25,a,2.9,0\n-.25,,2.875,16.5\n-.2,b,2.4,1.2e3",
    "comment and total": CLEAN + "# 3,4\nTotal,8.175,0.7\n",
    "a gap and a cut-off end": CLEAN.replace("1200", "20,NaN,\n1200") + "1216",
    "UTF-16 without its mark": CLEAN.encode("utf-16-be"),
    "spaces": CLEAN.replace(",", "   "),
    "no header": CLEAN.split("\n", 1)[1],
    "no header, in Danish": "Måling 3\n" + DANISH.split("\n", 1)[1],
    "a title that looks like a header": "Start time,20:00,Voltage,DC\n" + CLEAN,
    "a row of units": "Time,U,I\n(ms),[mV],mA\n0,2900,250\n16500,2875,250\n1200000,2400,200",
    "units in the cells": "t,u,i\n0 s,2.9 V DC,250 mA\n16500ms,2875mV,0.25 A\n20 min,2.4V,200000 µA",
    "columns of units": "s,value,unit,current,unit\n0,2.9,V,.25,A\n16.5,2875,mV,250,mA\n1200,2.4,V,.2,A",
    "an INA219's every column": (
        "Timestamp,Time(ms),Bus Voltage (V),Shunt Voltage (mV),Load Voltage (V),Current (mA),Power (mW),mAh\n"
        "x,0,2.9,25,3,250,1,0\nx,16500,2.875,25,3,250,1,0\nx,1200000,2.4,20,3,200,1,0"
    ),
    **{
        header: header.encode("cp1252") + DANISH[DANISH.index("\n") :].encode()
        for header in (
            "time;voltage;current",
            "Time (s);Voltage (V);Current (A)",
            "Tid [sek];Spænding [V];Strøm [A]",
            "Sekunder;Batterispænding;Strømstyrke i ampere",
            "elapsed_s;vbat;Amperes",
            "t/s;U/V;I/A",
            "runTime;BusVoltage;Battery current",
            "# seconds;Battery (V);Motor (A)",
        )
    },
}


@pytest.mark.parametrize("form", SAVED)
def test_logs_as_people_save_them(form):
    assert read(SAVED[form])[0] == ROWS


SECONDS = [0, 300, 7200, 14_400, 24_000]
WRITTEN = {
    "unix": lambda at: f"{at.timestamp():.0f}",
    "unix milliseconds": lambda at: f"{at.timestamp():.0f}000",
    "unix nanoseconds": lambda at: f"{at.timestamp():.0f}000000000",
    "spreadsheet days": lambda at: f"{(at - datetime(1899, 12, 30)) / timedelta(days=1):.6f}",
    **{
        form: lambda at, form=form: at.strftime(form)
        for form in (
            "%Y-%m-%d %H:%M:%S",
            "%Y-%m-%dT%H:%M:%S.000Z",
            "%Y-%m-%d %H:%M:%S CET",
            "%Y/%m/%d %H:%M",
            "%d/%m/%Y %H:%M:%S",
            "%m/%d/%y %I:%M:%S %p",
            "%d.%m.%Y %H.%M.%S",
            "%d-%m-%Y %H.%M",
            "%d. %b %Y kl. %H:%M",
            "%a %b %d %H:%M:%S %Y",
            "%H:%M:%S",
            "%H.%M.%S",
            "%H:%M",
            "%I:%M:%S %p",
        )
    },
}


@pytest.mark.parametrize("form", WRITTEN)
@pytest.mark.parametrize("day", ["2024-01-01", "2024-05-12", "2024-01-31", "2024-12-31", "2024-03-04"])
def test_dates_and_clocks_count_from_the_first_reading_and_over_midnight(form, day):
    start = datetime.fromisoformat(f"{day} 20:00")
    times = [WRITTEN[form](start + timedelta(seconds=t)).replace("May", "maj") for t in SECONDS]
    rows, _ = read("timestamp;volts\n" + "".join(f"{time};2.9\n" for time in times))
    assert [t for t, _ in rows] == SECONDS


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("Dato;Tid;Volt\n01-02-2024;23:00:00;2,9\n02-02-2024;23:00:01;2,9", 86_401),
        ("time,volts\n2024-10-27T02:59:00+02:00,2.9\n2024-10-27T02:00:00+01:00,2.9", 60),
        ("seconds,volts\n0:00:00,2.9\n26:00:00.5,2.9", 93_600.5),
        ("Time (mm:ss),volts\n00:00,2.9\n05:30,2.9", 330),
        ("Time,volts\n00:00.0,2.9\n05:30.5,2.9", 330.5),
        ("Timer;Volt\n0;2,9\n1,5;2,9", 5400),
        ("time,volts\n45000.5,2.9\n45001.5,2.9", 45_001.5),
    ],
)
def test_other_clocks(text, seconds):
    assert read(text)[0][-1][0] == seconds


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("seconds,volts\n0,2900\n", "The volts are read as millivolts."),
        ("seconds,volts\n0,1.5\n", "one cell"),
        ("seconds,volts\n0,87\n", "too high for two AA cells"),
        ("time,volts\n0,2.9\n", "read as seconds"),
        ("time,volts\n0:05,2.9\n", "hours and minutes"),
        ("time,volts\n1/2/24 23:00,2.9\n1/3/24 0:00,2.9", "month first"),
        ("0,2.9\n", "read as time, volts."),
        ("seconds,volts,left current,right current\n0,2.9,1,1\n", "Not used: 'left current'"),
        ("seconds,volts,load\n0,2.9,0.2\n", "Not used: 'load'"),
        ("seconds,volts,Cell 1 voltage\n0,2.9,1.4\n", "not of 'Cell 1 voltage'"),
        ("seconds,volts\n" + "".join(f"{300 * n},{2 + n / 10}\n" for n in range(9)), "risen much by line"),
    ],
)
def test_what_was_assumed_is_said(text, note):
    assert note in read(text)[1]


@pytest.mark.parametrize(
    "row",
    [
        *(
            f"20,{volts},0.2"
            for volts in ("", "nan", "inf", "unavailable", "OL", "0.L", "#DIV/0!", "9.9e+37")
        ),
        *("20,412,0.2", "20,250 mA,0.2", ",2.8,0.2", "Total,2.8,0.2", "logger restarted", "# 20,2.8,0.2"),
    ],
)
def test_no_row_is_left_out_without_a_note(row):
    assert read(CLEAN) == (ROWS, "")
    rows, notes = read(CLEAN.replace("1200", f"{row}\n{row}\n1200"))
    assert (rows, notes[:31]) == (ROWS, "Line 4 and 1 more are left out:")


def test_a_meter_that_falls_to_millivolts_has_lost_its_contact():
    rows, notes = read("seconds,volts,unit\n0,2.9,V\n1,412,mV\n2,2800,mV\n3,5.1,Ohm")
    assert rows == [(0, Reading(2.9)), (2, Reading(2.8))]
    assert "Line 3 is left out: no pack gives so few volts" in notes


def test_of_home_assistants_sensors_the_voltage_is_read():
    sensors = {"sensor.shark_current": 0.2, "sensor.shark_voltage": 2.9, "sensor.hall": 21}
    text = "entity_id,state,last_changed\n" + "".join(
        f"{name},{state},2024-01-01T20:0{n}:00.000Z\n" for name, state in sensors.items() for n in (0, 1)
    )
    rows, notes = read(text)
    assert rows == [(0, Reading(2.9)), (60, Reading(2.9))]
    assert "Line 2 and 3 more are left out: only sensor.shark_voltage is read" in notes
    with pytest.raises(LogError, match="several sensors"):
        read(text.replace("hall", "hall_voltage"))


@pytest.mark.parametrize("state", ["unavailable", "unknown", ""])
def test_a_sensors_row_without_a_reading_is_no_header(state):
    row = "sensor.shark_voltage,{},2024-01-01T20:0{}:00.000Z\n".format
    text = f"entity_id,state,last_changed\n{row(state, 0)}"
    rows, notes = read(text + row(2.9, 1) + row(2.8, 2))
    assert rows == [(0, Reading(2.9)), (60, Reading(2.8))]
    assert "Line 2 is left out: no reading in volts" in notes
    with pytest.raises(LogError, match="Line 2 is left out: no reading in volts"):
        read(text)
    with pytest.raises(LogError, match="line 1 names no column of volts"):
        read(text.replace(",state,", ",").replace(f",{state},", ","))


@pytest.mark.parametrize("sign", [1, -1])
def test_a_charge_is_left_out_whichever_way_its_current_counts(sign):
    spells = [(1.9, 0), (2.0, 1), (2.5, 1), (2.9, 1), (2.8, 0), (2.6, -1), (2.4, -1), (2.0, -1)]
    text = "".join(f"{300 * n},{volts},{0.5 * way * sign}\n" for n, (volts, way) in enumerate(spells))
    rows, notes = read("seconds,volts,amps\n" + text)
    assert [reading.volts for _, reading in rows] == [2.8, 2.6, 2.4, 2.0]
    assert notes == "Line 2 and 3 more are left out: the cells are being charged."


def test_a_motor_that_kicks_back_charges_nothing():
    text = "".join(f"{n},{2.9 - n / 1000},{-0.3 if n % 50 > 47 else 0.25}\n" for n in range(500))
    assert len(read("seconds,volts,amps\n" + text)[0]) == 500


def test_the_logs_that_were_misread_give_the_clean_logs_result(shared, capsys):
    def marks(path, chemistry=None):
        replay([path], chemistry, as_json=True)
        found = json.loads(capsys.readouterr().out)
        return found["warn_at"], found["stop_at"]

    logs = {path.stem: path for path in (shared / "faults/logs").glob("*.csv")}
    charged, discharged = (
        marks(logs.pop(name), Chemistry.NIMH) for name in ("charge-then-discharge", "discharge-only")
    )
    assert charged == discharged
    logs |= {path.stem: path for path in (shared / "faults/broken-logs").glob("*.csv")}
    with pytest.raises(LogError, match="spreadsheet may have rounded"):
        read_log(logs.pop("excel-times"))
    assert (len(logs), {marks(path) for path in logs.values()}) == (18, {(22_200, 23_400)})


def discharge(time=lambda t: t, change=lambda t, volts: f"{volts:.3f},0.25"):
    """Seven hours, which end in a stop."""
    rows = [f"{time(t)},{change(t, 3 - t / 24_000)}" for t in range(0, 25_200, 300)]
    return "\n".join(["time,volts,amps", *rows])


def clock(t, form="%Y-%m-%d %H:%M:%S"):
    return (datetime(2025, 10, 26, 9) + timedelta(seconds=t)).strftime(form)


MISHAPS = {
    "no pack gives so few": discharge(change=lambda t, v: "0,0" if 6000 <= t < 7000 else f"{v:.3f},0.25"),
    "Line 2 and 2 more": discharge(change=lambda t, v: "1.02,0" if t < 900 else f"{v:.3f},0.25"),
    "more volts than two": discharge(change=lambda t, v: "6.55,0.25" if 600 < t < 2000 else f"{v:.3f},0.25"),
    "Summer time ends": discharge(lambda t: clock(t - 3600 * (t > 10_000))),
    "lack their hours": discharge(lambda t: clock(t, "%M:%S.0")),
    "12-hour clock": discharge(lambda t: clock(t, "%I:%M:%S")),
    "the clock was set": discharge(lambda t: 1_704_153_600 + t + 259_200 * (t > 1400)),
    "jumps by +1.1 h": discharge(lambda t: clock(t + 3600 * (t > 10_000))),
    "newest row comes first": "time,volts,amps\n" + "\n".join(discharge().split()[:0:-1]),
}


@pytest.mark.parametrize("note", MISHAPS)
def test_a_loggers_mishap_gives_the_clean_result_and_a_note(note):
    clean, found = replayed(discharge()), replayed(MISHAPS[note])
    assert (found.warn_at, found.stop_at) == (clean.warn_at, clean.stop_at) == (22_500, 24_000)
    assert note in read(MISHAPS[note])[1]


@pytest.mark.parametrize("mark", ".,")
@pytest.mark.parametrize(
    ("heading", "times"),
    [("seconds", [0, 1200, 2400]), ("seconds", [0, 900, 1213]), ("ms", [600_000, 900_000, 1_200_000])],
)
def test_one_mark_for_both_thousands_and_decimals_is_read_with_a_note(mark, heading, times):
    rows, notes = read(f"{heading};volts\n" + "".join(f"{t:_};2_9\n" for t in times).replace("_", mark))
    assert rows == [(t / (1000 if heading == "ms" else 1), Reading(2.9)) for t in times]
    assert "may be for thousands or for decimals" in notes


def test_thousandths_with_a_thousands_point_are_read_beside_decimal_points():
    rows, _ = read("seconds,mV,mA\n0.5,2.900,250\n1.5,2.400,1.200")
    assert rows == [(0.5, Reading(2.9, 0.25)), (1.5, Reading(2.4, 1.2))]


def test_times_that_all_have_three_decimals_keep_them_with_a_note_unless_one_shows_the_mark():
    rows, notes = read("seconds,volts\n1.200,2.9\n2.400,2.9")
    assert [t for t, _ in rows] == [1.2, 2.4]
    assert "'1.200' may be for thousands or for decimals. It is read as 1.2." in notes
    assert read("seconds,volts\n0.000,2.900\n1.200,2.900") == ([(0, Reading(2.9)), (1.2, Reading(2.9))], "")
    with pytest.raises(LogError, match=r"runs backwards.*thousands marks"):
        read("seconds,volts\n16.5,2.9\n1.200,2.9")


def test_a_gap_in_a_count_of_seconds_stays_in_the_times_but_is_no_running():
    text = discharge(lambda t: t + 86_400 * (t > 9000))
    assert (replayed(text).stop_at, replayed(text).pack) == (24_000 + 86_400, replayed(discharge()).pack)
    assert "not as running" in read(text)[1]


def test_a_pack_that_is_gone_for_good_is_a_stop_with_a_note():
    text = discharge(change=lambda t, volts: "0,0" if t > 6000 else f"{volts:.3f},0.25")
    assert replayed(text).stop_at == 6600
    assert "From line 23 no pack seems connected" in read(text)[1]


def test_lines_that_a_lone_quote_mark_swallows_are_named():
    assert "2 lines after line 2 are inside quote marks" in read('s,volts,note\n0,3,"a\n1,3,b\n2,3,c')[1]


@pytest.mark.slow
def test_a_long_log_takes_memory_for_its_figures_and_not_for_its_cells():
    def peak(rows):
        text = "seconds,volts,amps\n" + "".join(f"{t / 100:.2f},2.9,0.25\n" for t in range(rows))
        tracemalloc.start()
        try:
            Log(text.encode())
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(60_000) - peak(30_000) < 30_000 * 200  # A row of three texts takes 250 bytes.


def test_a_pipe_is_read():
    reading, writing = os.pipe()
    os.write(writing, CLEAN.encode())
    os.close(writing)
    assert rows_of(read_log(Path(f"/dev/fd/{reading}"))) == ROWS
    os.close(reading)


def test_a_workbook_is_named():
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as workbook:
        workbook.writestr("xl/workbook.xml", "<workbook/>")
    with pytest.raises(LogError, match=r"workbook.*save the readings as CSV"):
        read(saved.getvalue())


def test_a_film_is_not_quoted_as_a_header():
    with pytest.raises(LogError, match="no text file"):
        read(b"\0\0\0 ftypisom\0\0\2\0isomiso2avc1mp41\nmoov\0\0\0lmvhd;Qtrak\0\3tkhd;mdia\n")


@pytest.mark.parametrize("form", ["{:.2E}", "{:.5E}"])
def test_times_that_a_spreadsheet_has_rounded_are_refused(form):
    with pytest.raises(LogError, match=r"the clock stands still for \d+ rows.*spreadsheet"):
        read(discharge(lambda t: form.format(1_704_139_200 + t)))


def test_a_clock_that_sticks_for_a_while_is_named():
    assert (
        "stands still for 11 rows from line 12"
        in read(discharge(lambda t: t - min(max(t - 3000, 0), 3000)))[1]
    )


def test_milliamps_are_known_though_the_motor_mostly_rests_but_one_glitch_makes_none():
    def amps_of(figures):
        text = "seconds,volts,amps\n" + "".join(f"{t},2.9,{amps}\n" for t, amps in enumerate(figures))
        return [reading.amps for _, reading in read(text)[0]]

    assert amps_of([250, 2, 2, 2] * 10) == [0.25, 0.002, 0.002, 0.002] * 10
    assert amps_of([0.25] * 9 + [655]) == [0.25] * 9


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no row names the columns"),
        ("seconds,amps\n1,2\n", "line 1 names no column of volts, only 'seconds', 'amps'"),
        ("Log\nn,volts\n1,2\n", "line 2 names no column of time"),
        ("1,2,3,4\n", "no row names the 4 columns"),
        ("1,30,2.9\n", "the second column holds no volts"),
        ("date,volts\n2024-01-01,2.9\n", "line 2: '2024-01-01' is no time"),
        ("time,volts\n14:00:00,2.9\n0:00:00,2.9", "line 3: the clock runs backwards"),
        ("seconds,volts\n", "no readings"),
        (CLEAN + "3,2.4,0.2\n", "line 5: the clock runs backwards"),
        (CLEAN.replace("2.875", "2.8x"), "line 3: '2.8x' is no number of volts"),
        (CLEAN.replace(".", ","), "line 2 has more cells"),
        ("seconds,volts\n0,-2.9\n", "volts are negative"),
        ("seconds,volts,voltage\n1,2,3\n", "two columns hold volts"),
        (CLEAN + "volts,seconds\n2.3,1300\n", "line 5: the columns change"),
    ],
)
def test_what_cannot_be_read_is_named(text, message):
    with pytest.raises(LogError, match=message):
        read(text)


@pytest.mark.slow
def test_fuzzed_logs_are_replayed_or_refused():
    random, count = Random(0), 0
    seeds = [saved if isinstance(saved, bytes) else saved.encode() for saved in SAVED.values()]
    seeds += [f"time;volts\n{write(datetime(2024, 1, 2, 3))};2.9\n".encode() for write in WRITTEN.values()]
    splinters = [b'"', b",", b";", b"\n", b".", b"-", b"e99", b"9" * 30, b"\0", b"\xff", b"nan", b"0", b""]
    for _ in range(1500):
        data = bytearray(random.choice(seeds))
        for _ in range(random.randint(1, 4)):
            place = random.randrange(len(data))
            data[place : place + random.randrange(3)] = random.choice([*splinters, random.randbytes(2)])
        with suppress(LogError):
            charge = replayed(bytes(data)).charge
            assert all(0 <= percent <= 100 for _, percent in charge)
            count += 1
    assert 150 < count < 1350
