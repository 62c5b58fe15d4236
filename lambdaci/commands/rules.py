"""List the inference rules, with their side conditions and sources."""

from argparse import ArgumentParser, Namespace

from lambdaci.errors import BadInput, unknown_name
from lambdaci.kernel.rules import rulebook


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="NAME", help="show only these rules")


def run(options: Namespace) -> int:
    book = rulebook()
    for name in options.names:
        if name not in book.rules:
            raise BadInput(unknown_name("rule", name, book.rules))
    for name in options.names or book.rules:
        rule = book.rules[name]
        premises = "  and  ".join([*rule.premises, *["…"] * rule.more])
        print(
            f"{name}   [{rule.source}]\n    {premises}  ⟹  {rule.conclusion}".replace("\n      ⟹", "\n    ⟹")
        )
        if rule.single:
            print(f"    single variables: {', '.join(rule.single)}")
        if rule.side:
            print(f"    provided that {rule.side}")
    if not options.names:
        print("\nFacts that the rules speak of:")
        for kind, wording in book.wording.items():
            if "{" in wording["reads"]:
                print(f"    {kind}: {wording['reads'].format(*'ABCDEF', y=[f'y_{x}' for x in 'ABCDEF'])}")
    return 0
