"""The games that have been played. `store` opens with how they are kept."""
