"""Whether one signature takes every call that another does."""

import inspect
from inspect import Parameter

_VARIABLE = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


def refused_calls(function, promised):
    """The calls that the signature `promised` allows and `function` does not, or that it binds to other names."""
    actual = inspect.signature(function)
    named = [each for each in promised.parameters.values() if each.kind not in _VARIABLE]
    required = [each for each in named if each.default is Parameter.empty]
    kinds = [{each.kind for each in signature.parameters.values()} for signature in (promised, actual)]
    refused = [kind.description for kind in _VARIABLE if kind in kinds[0] - kinds[1]]
    for given in (required, named):
        least = sum(each.kind is Parameter.POSITIONAL_ONLY for each in given)
        most = sum(each.kind is not Parameter.KEYWORD_ONLY for each in given)
        for count in range(least, most + 1):
            names = [each.name for each in given]
            try:
                bound = actual.bind(*names[:count], **{name: name for name in names[count:]})
            except TypeError as error:
                refused.append(f"{names[:count]} by position and {names[count:]} by name: {error}")
            else:
                refused += [
                    f"{name} is taken as {own}"
                    for own, name in bound.arguments.items()
                    if name in names[least:count] and own != name and own in names
                ]
    return refused
