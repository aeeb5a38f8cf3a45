"""Which phone is the camera. For any thread but the loop's own."""

from sharkboard.api.table import Table
from sharkboard.game.commands import RefusedError
from sharkboard.runtime.phone_camera import Holder, PhoneCamera


def phone_camera_of(table: Table) -> PhoneCamera:
    if (camera := table.loop.rig.phone_camera) is None:
        raise RefusedError(
            "no_phone_camera",
            'This table takes no phone as its camera. Set source = "phone" under [camera], and restart.',
        )
    return camera


def claim_camera(table: Table, holder: Holder) -> PhoneCamera:
    """A free seat may be taken at any time. One that another phone holds, only while nothing is watched."""
    loop = table.loop

    def claim() -> PhoneCamera:
        camera = phone_camera_of(table)
        if camera.holder not in (None, holder) and (loop.under_way or table.setup.blinds_vision):
            raise RefusedError(
                "camera_in_use",
                "The camera can be changed only between games. Stop the game or the set-up first.",
            )
        camera.hand_to(holder)
        return camera

    return loop.call(claim)
