"""Results for readers and for other programs: web pages, LaTeX, pictures and JUnit XML."""

from lambdaci.reports.ci import annotations, junit
from lambdaci.reports.drawing import Picture
from lambdaci.reports.manuscript import latex_document, latex_problem, latex_proof
from lambdaci.reports.page import html_page
from lambdaci.reports.pictures import faces_picture, graph_picture
from lambdaci.reports.space import measure_picture

__all__ = [
    "Picture",
    "annotations",
    "faces_picture",
    "graph_picture",
    "html_page",
    "junit",
    "latex_document",
    "latex_problem",
    "latex_proof",
    "measure_picture",
]
