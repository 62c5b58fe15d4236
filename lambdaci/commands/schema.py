"""Print the JSON Schema of problem files, which gives editors completion."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lambdaci import files
from lambdaci.api.schema import json_schema
from lambdaci.commands._shared import print_json
from lambdaci.errors import BadInput


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help="write it to this .json file")


def run(options: Namespace) -> int:
    if not options.output:
        print_json(json_schema())
    elif options.output.suffix.lower() != ".json":
        raise BadInput(f"{options.output}: the name must end in .json")
    else:
        files.write_json(options.output, json_schema())
    return 0
