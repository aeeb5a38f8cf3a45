"""The decisions of the game. Pure: values and the time come in, values go out.

R1, B5 and so on are the rules in docs/internals/rules.md.
"""
