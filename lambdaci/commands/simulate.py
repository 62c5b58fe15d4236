"""Draw a seeded sample of a max-linear or linear model, with or without propagating noise, as CSV."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lambdaci import files
from lambdaci.commands._recursive import add_digits, add_model, read_model

ROWS_AT_ONCE = 10_000


def arguments(parser: ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument("-n", "--rows", type=int, default=1000, metavar="N", help="default 1000")
    parser.add_argument("--seed", type=int, default=0, help="default 0")
    parser.add_argument(
        "--noise", default="0", metavar="SCALE", help="the scale of ln ε (default 0: no noise)"
    )
    parser.add_argument(
        "--index", default="1", metavar="SHAPE", help="ln ε is gamma with this shape (default 1)"
    )
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="write here, not to standard output"
    )
    add_digits(parser)


def run(options: Namespace) -> int:
    if options.output:
        files.refuse_overwriting(options.output, options.file)
    model = read_model(options)
    sample = model.simulate(options.rows, options.seed, options.noise, options.index)
    variables, width = model.problem.setting.variables, sample.shape[1]
    line = ",".join([f"%.{min(options.digits, 17)}g" if options.digits else "%r"] * width) + "\n"
    pieces = [",".join(map(variables.coordinate, range(width))) + "\n"]
    for start in range(0, len(sample), ROWS_AT_ONCE):
        block = sample[start : start + ROWS_AT_ONCE]
        pieces.append(line * len(block) % tuple(block.ravel().tolist()))
    if options.output:
        files.write(options.output, "".join(pieces))
    else:
        print(*pieces, sep="", end="")
    return 0
