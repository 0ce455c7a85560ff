"""What the table is made of."""

from fuzbai_app.present.rendering.mesh import Material

WHITE = Material("#ffffff")
FIELD = Material("#ffffff", 0.72)  # these three take their colours from textures
WOOD = Material("#ffffff", 0.46)
BOARD = Material("#ffffff", 0.5, glow=0.3)
LAMINATE = Material("#343a44", 0.5, glow=0.2)
POCKET = Material("#1b1f25", 0.9)
CHROME = Material("#e4e9f0", 0.14, 1.0)
ALUMINIUM = Material("#8f98a4", 0.5, 1.0)
BLACK_STEEL = Material("#2b2f36", 0.5)
RUBBER = Material("#24272c", 0.6)
POST = Material("#d5d9de", 0.3, glow=0.15)
CORD = Material("#aab1ba", 0.9)
BALL = Material("#ffffff", 0.38, glow=0.42)  # the glow keeps it the brightest thing, in shadow too


def plastic(colour: str) -> Material:
    return Material(colour, 0.3)


def lamp(colour: str) -> Material:
    return Material(colour, 0.4, glow=1.0)
