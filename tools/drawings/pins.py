"""The pins of the Pi, the MCP3008 and the Pico, from the program's own numbers, by their netlist names."""

import re

from gpiozero.pins.pi import PiBoardInfo

from sharkboard.devices.mcp3008 import AMPS_CHANNEL, PRESENCE_CHANNEL, VOLTS_CHANNEL
from sharkboard.devices.pico_install import firmware_file
from sharkboard.settings.power import SPI_PINS
from sharkboard.settings.sections import Settings
from tools.circuits.netlist import read_parts
from tools.drawings.schematic import GREY, INK, PLUS, SIGNAL, Sheet

DEFAULTS = Settings()
HEADER: dict[int, str] = {
    number: pin.name for number, pin in PiBoardInfo.from_revision(0xC03114).headers["J8"].pins.items()
}
BUTTON_GROUND = 14


def place(gpio: int) -> int:
    return next(number for number, name in HEADER.items() if name == f"GPIO{gpio}")


PI_PINS = {
    "motor": place(DEFAULTS.motor.pin),
    "3v3": 17,
    "gnd": 25,
    **dict(zip(("ce0", "miso", "mosi", "sclk"), map(place, SPI_PINS), strict=True)),
}
MCP_LEGS = {pin: leg for leg, pin in enumerate(read_parts("mcp3008")["MCP"].nodes, 1)}
MCP_VOLTS, MCP_AMPS, MCP_PRESENCE = (f"ch{n}" for n in (VOLTS_CHANNEL, AMPS_CHANNEL, PRESENCE_CHANNEL))
PICO_GPIOS = {
    name.lower(): int(gpio)
    for name, gpio in re.findall(r"(?m)^(\w+)_PIN = (\d+)", firmware_file().read_text())
}
PICO_LEGS = {"GP15": 20, "GP26": 31, "GP27": 32, "AGND": 33, "GP28": 34}


def header_label(number: int) -> str:
    return f"{HEADER[number]} (pin {number})"


def pin_label(reference: str, pin: str) -> str:
    if reference == "PI":
        return header_label(PI_PINS[pin])
    if reference == "MCP":
        return f"{pin.upper()} (leg {MCP_LEGS[pin]})"
    name = f"GP{PICO_GPIOS[pin]}" if pin in PICO_GPIOS else pin.upper()
    return f"{name} (pin {PICO_LEGS[name]})"


def draw_header(sheet: Sheet, x: int, y: int, used: list[int]) -> None:
    sheet.line(f"M{x - 15} {y - 15}h524v56h-524z", GREY)
    for number, name in HEADER.items():
        at = x + 26 * ((number - 1) // 2), y + 26 * (number % 2)
        colour = {"GND": INK, "3V3": PLUS}.get(name, SIGNAL) if number in used else "#ddd"
        sheet.dot(*at, colour, 11)
        ink = "#fff" if number in used else "#555"
        sheet.centred(at[0], at[1] + 4, str(number), f'font-size="11" fill="{ink}"')
    sheet.text(
        x + 525,
        y + 8,
        "The Pi's header from above: even pins along the board's edge,\npin 1 at the SD card's end.",
    )
