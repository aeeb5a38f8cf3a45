"""Sharkboard's meter and dead-man switch, in MicroPython for a Raspberry Pi Pico.

The permit is high only from a heartbeat that asks to run until LAPSE_MS later. A lapse, an over-current or
a reset is a trip. It lasts until a heartbeat clears it by its number, which the Pi can know only by having
read it. See docs/internals/pico.md.
"""

import binascii
import select
import sys
import time

import machine
import micropython

VERSION = b"2"
PERMIT_PIN = 15
VOLTS_PIN = 26
SHUNT_PIN = 27
ZERO_PIN = 28
LAPSE_MS = 300
OVERLOAD_MS = 300
WATCHDOG_MS = 400  # Also bounds a write that blocks because the host has stopped reading.
MAX_LINE = 64
MAX_SAMPLES = 128

OFF, ON, RESET, LAPSED, OVERLOAD = b"off", b"on", b"reset", b"lapsed", b"overload"
RUN, CLEAR = b"run", b"clear"  # Any other command asks for off.
NO_TRIP = b"0"


def checksum(body):
    return ("%08x" % (binascii.crc32(body) & 0xFFFFFFFF)).encode()


def send(*words):
    body = b" ".join((VERSION,) + words)  # noqa: RUF005  MicroPython cannot unpack into a tuple.
    sys.stdout.buffer.write(body + b"*" + checksum(body) + b"\n")


class Permit:
    def __init__(self):
        self.pin = machine.Pin(PERMIT_PIN, machine.Pin.OUT, value=0)
        self.state = RESET
        self.trip = NO_TRIP  # A trip takes the number of the first heartbeat that it answers.
        self.beat = None
        self.beat_at = self.checked_at = time.ticks_ms()
        self.limit = 0
        self.overload_ms = 0

    def enter(self, state):
        self.pin.value(state == ON)
        self.state = state

    def heartbeat(self, beat, command, trip, limit):
        if self.state in (OFF, ON):
            if command != RUN:
                self.enter(OFF)
            elif beat != self.beat:  # A line that only repeats itself is no life sign.
                self.beat_at = time.ticks_ms()
                self.enter(ON)
        elif self.trip == NO_TRIP:
            self.trip = beat
        elif command == CLEAR and trip == self.trip:
            self.trip = NO_TRIP
            self.enter(OFF)
        self.beat, self.limit = beat, limit

    def check(self, shunt):
        now = time.ticks_ms()
        passed, self.checked_at = time.ticks_diff(now, self.checked_at), now
        heavy = self.limit and shunt >= self.limit
        self.overload_ms = max(self.overload_ms + (passed if heavy else -passed), 0)
        if self.state != ON:
            self.overload_ms = 0
        elif time.ticks_diff(now, self.beat_at) >= LAPSE_MS:
            self.enter(LAPSED)
        elif self.overload_ms >= OVERLOAD_MS:
            self.enter(OVERLOAD)


class Meter:
    """Averages between replies, which also smooths the RP2040's spikes at four codes."""

    def __init__(self):
        self.volts_adc = machine.ADC(VOLTS_PIN)
        self.shunt_adc = machine.ADC(SHUNT_PIN)
        self.zero_adc = machine.ADC(ZERO_PIN)
        self.samples = self.volts = self.shunt = self.zero = self.peak = 0

    def sample(self):
        if self.samples == MAX_SAMPLES:
            self.samples, self.volts = self.samples // 2, self.volts // 2
            self.shunt, self.zero = self.shunt // 2, self.zero // 2
        shunt = self.shunt_adc.read_u16()
        self.samples += 1
        self.zero += self.zero_adc.read_u16()
        self.volts += self.volts_adc.read_u16()
        self.shunt += shunt
        self.peak = max(self.peak, shunt)
        return shunt

    def report(self):
        self.sample()
        count = self.samples
        figures = (self.volts // count, self.shunt // count, self.peak, self.zero // count)
        self.samples = self.volts = self.shunt = self.zero = self.peak = 0
        return [str(figure).encode() for figure in figures]


def answer(line, permit, meter):
    """Acts on one line, and answers only if it is whole. False if the host wants to update this file."""
    body = line[:-9]
    if line[-9:] != b"*" + checksum(body):
        return True
    words = body.split(b" ")
    if words == [b"update"]:
        return False
    if words[0] != VERSION:
        send(b"version")
    elif len(words) == 6 and all(word.isdigit() for word in words[3:]) and words[1] == b"beat":
        command, beat, trip, limit = words[2:]
        permit.heartbeat(beat, command, trip, int(limit))
        send(permit.state, permit.trip, *meter.report())
    return True


def serve(permit):
    meter = Meter()
    watchdog = machine.WDT(timeout=WATCHDOG_MS)
    host = select.poll()
    host.register(sys.stdin, select.POLLIN)
    line = b""
    while True:
        permit.check(meter.sample())
        watchdog.feed()
        # One byte a turn, so that no flood can keep the checks waiting.
        if not host.poll(1):
            continue
        byte = sys.stdin.buffer.read(1)
        if byte != b"\n":
            line = (line + byte)[-MAX_LINE:]
        elif answer(line, permit, meter):
            line = b""
        else:
            return


def main():
    permit = Permit()
    micropython.kbd_intr(-1)  # A stray Ctrl-C byte would end this program with the permit high.
    try:
        serve(permit)
    finally:
        permit.enter(OFF)
        micropython.kbd_intr(3)
    # The watchdog cannot be stopped. Keep it fed while the prompt takes the new file.
    watchdog = machine.WDT(timeout=8000)
    return machine.Timer(period=500, callback=lambda _: watchdog.feed())


feeder = main()
