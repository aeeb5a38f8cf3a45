"""Motor guards, one to a file. Each looks at one moment after another and may name a fault.

A guard runs once it is in `supervisor.GUARDS`. The first alert of a step counts, and the drive stops on it.
"""
