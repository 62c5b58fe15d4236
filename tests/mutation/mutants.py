"""Small faults to put into a source file, each with a name that outlasts a shift of its lines."""

import ast
from collections import Counter
from dataclasses import dataclass
from types import CodeType

PAIRS = [(ast.Eq, ast.NotEq), (ast.Lt, ast.LtE), (ast.Gt, ast.GtE), (ast.In, ast.NotIn), (ast.Is, ast.IsNot)]
PAIRS += [(ast.And, ast.Or), (ast.BitAnd, ast.BitOr), ("all", "any"), ("max", "min")]
PAIRS += [(ast.Add, ast.Sub), (ast.Mult, ast.Div)]
OTHER = dict(PAIRS) | {second: first for first, second in PAIRS}
STORING = {"add", "append", "extend", "insert", "pop", "remove", "setdefault", "sort", "update"}
WORDING = {"fail", "doubt", "located"}


@dataclass
class Mutant:
    function: ast.FunctionDef
    scope: str
    name: str
    old: ast.AST
    new: ast.AST

    def code(self):
        """The code of the function, with the fault."""
        if any(called(node) == "super" for node in ast.walk(self.function)):
            self.function.body += ast.parse("super").body  # the code must keep its cell for the class
        self._put(self.old, self.new)
        body = [self.function]
        if "." in self.scope:
            body = [ast.parse(f"class {self.scope.split('.')[0]}: pass").body[0]]
            body[0].body = [self.function]
        code = compile(ast.fix_missing_locations(ast.Module(body, [])), "<mutant>", "exec")
        for name in self.scope.split("."):
            code = next(c for c in code.co_consts if isinstance(c, CodeType) and c.co_name == name)
        return code

    def _put(self, old, new):
        for node in list(ast.walk(self.function)):
            for field, value in ast.iter_fields(node):
                if value is old:
                    setattr(node, field, new)
                elif isinstance(value, list):
                    value[:] = [new if item is old else item for item in value]


def functions(tree):
    for node in tree.body:
        if isinstance(node, ast.FunctionDef):
            yield node.name, node
        elif isinstance(node, ast.ClassDef):
            yield from ((f"{node.name}.{name}", method) for name, method in functions(node))


def called(node):
    return isinstance(node, ast.Call) and getattr(node.func, "attr", getattr(node.func, "id", ""))


def for_the_reader(node):
    """Messages, and notes: lists of lines, and whatever is put into `note`."""
    match node:
        case ast.JoinedStr() | ast.arguments() | ast.Return(ast.List([ast.List(), *_])):
            return True
        case ast.Assign([ast.Name("note")], value) | ast.AnnAssign(ast.Name("note"), _, value):
            return not called(value)
        case ast.AugAssign(ast.Name("note")) | ast.Expr(ast.Call(ast.Attribute(ast.Name("note")))):
            return True
    return called(node) in WORDING


def inside(node):
    if isinstance(node, ast.FunctionDef):
        return node.body
    if isinstance(node, ast.AnnAssign):
        return [node.value] if node.value else []
    if called(node) == "require":
        return node.args[:-1]
    return [] if isinstance(node, ast.Raise) else ast.iter_child_nodes(node)


def conditions(node):
    if isinstance(node, ast.If | ast.IfExp | ast.While):
        return [node.test]
    if isinstance(node, ast.comprehension):
        return node.ifs
    return node.args[:1] if called(node) == "require" and len(node.args) == 2 else []


def changed(node, **fields):
    return type(node)(**dict(ast.iter_fields(node)) | fields)


def changes(node):
    """Each (what is done, the part that it is done to, the old node, the new node) within `node`."""
    if for_the_reader(node):
        return
    match node:
        case ast.Raise():
            yield "drop", node, node, ast.Pass()
        case ast.Expr(ast.Call() as call) if called(call) not in STORING:
            yield "drop", node, node, ast.Pass()
        case ast.BoolOp(op, values):
            yield "swap and/or in", node, node, changed(node, op=OTHER[type(op)]())
            for value in values:
                rest = [other for other in values if other is not value]
                yield "omit", value, node, changed(node, values=rest) if rest[1:] else rest[0]
        case ast.BinOp(op=ast.BitAnd() | ast.BitOr()) | ast.AugAssign(op=ast.BitAnd() | ast.BitOr()):
            yield "swap &/| in", node, node, changed(node, op=OTHER[type(node.op)]())
        case ast.BinOp(op=ast.Add() | ast.Sub() | ast.Div()) | ast.AugAssign(op=ast.Add() | ast.Sub()):
            yield "swap the operator in", node, node, changed(node, op=OTHER[type(node.op)]())
        case ast.UnaryOp(ast.USub(), operand) if not isinstance(operand, ast.Constant):
            yield "drop the minus of", node, node, operand
        case ast.Compare(_, ops):
            for i, op in enumerate(ops):
                new = changed(node, ops=[*ops[:i], OTHER[type(op)](), *ops[i + 1 :]])
                yield "compare as", new, node, new
        case ast.Call(ast.Name("all" | "any" | "max" | "min" as name)):
            yield (
                f"swap {'/'.join(sorted((name, OTHER[name])))} in",
                node,
                node,
                changed(node, func=ast.Name(OTHER[name], ast.Load())),
            )
    for test in conditions(node):
        match test:
            case ast.Compare(ops=[ast.Eq() | ast.NotEq() | ast.In() | ast.NotIn() | ast.Is() | ast.IsNot()]):
                pass  # the other operator is the negation
            case _:
                yield "negate", test, test, ast.UnaryOp(ast.Not(), test)
    for child in inside(node):
        yield from changes(child)


def mutants(source):
    for scope, function in functions(ast.parse(source)):
        seen = Counter()
        for action, part, old, new in changes(function):
            name = f"{action} {ast.unparse(part)[:60].strip()}"
            seen[name] += 1
            yield Mutant(function, scope, name + f" #{seen[name]}" * (seen[name] > 1), old, new)
