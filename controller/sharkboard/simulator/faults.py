"""What can be wrong with the simulated pack and motor. Not in `electrics`, which is slow to import."""

from enum import StrEnum


class Fault(StrEnum):
    FLAT_PACK = "flat-pack"
    TIRED_PACK = "tired-pack"
    NO_PACK = "no-pack"
    NO_METER = "no-meter"
    WRONG_VOLTAGE = "wrong-voltage"
    STALL = "stall"
    SLIPPING = "slipping"
    SWITCH_OFF = "switch-off"
    STUCK_ON = "stuck-on"
    ERRATIC = "erratic"
    DRAG = "drag"
    DIRTY_CONTACTS = "dirty-contacts"
    WORN_MOTOR = "worn-motor"
