"""What the levels are called. A level's key, such as `level1`, is what one types and what is stored."""

_NAMES = "Beginner Tinkerer Slugger Trapper Poacher Playmaker Professional Sniper Contender Veteran Champion"
LEVEL_NAMES = {f"level{number}": name for number, name in enumerate(_NAMES.split(), 1)}


def player_title(name: str) -> str:
    """A player's name as people read it."""
    return LEVEL_NAMES.get(name, name)
