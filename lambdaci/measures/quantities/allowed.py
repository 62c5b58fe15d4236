"""`allowed(1-2, 2-3)`: the number of faces that a graph on all the variables allows, by Corollary 8.12."""

from lambdaci.algebra.expr import num
from lambdaci.errors import BadInput
from lambdaci.measures.faces import count_connected_sets
from lambdaci.measures.facts import parse_graph
from lambdaci.measures.measure import Measure
from lambdaci.measures.quantities import Quantity


def evaluate(arguments: str, measure: Measure) -> Quantity:
    graph = parse_graph(arguments, measure.variables)
    if graph.directed:
        raise BadInput("the graph must be undirected")
    return Quantity(num(count_connected_sets(graph)))
