"""The numbers of the game's rules. It imports nothing, so that refereeing a film starts quickly."""

MIN_PLAYERS, MAX_PLAYERS = 2, 4
DRAW_SECONDS = 0.5
