"""`faces()`: the number of faces with mass."""

from lambdaci.algebra.expr import num
from lambdaci.errors import BadInput, Undecided, most_useful
from lambdaci.measures.faces import possible_faces
from lambdaci.measures.measure import Measure
from lambdaci.measures.quantities import Quantity
from lambdaci.measures.variables import members

MOST_FACES = 100_000


def evaluate(arguments: str, measure: Measure) -> Quantity:
    if arguments:
        raise BadInput("faces() takes no arguments")
    count, variables = 0, measure.variables
    for count, face in enumerate(possible_faces(measure), 1):
        if count > MOST_FACES:
            raise Undecided(f"there are more than {MOST_FACES:,} faces")
        found = measure.reaching([1 << v for v in members(face)], variables.all & ~face)
        masses = [piece.mass for _, piece in found]
        if not any(mass.positive for mass in masses):
            doubts = [mass.doubt(f"the face {{{variables.show(face)}}} may have no mass") for mass in masses]
            raise most_useful(doubts)
    return Quantity(num(count))
