"""The object behind `x.flags`."""

from collections.abc import Callable
from dataclasses import InitVar, dataclass, fields

_KEYS = {"C": "c_contiguous", "F": "f_contiguous", "O": "owndata", "W": "writeable", "A": "aligned", "B": "behaved"}


@dataclass(repr=False)
class Flags:
    """How an array lies in memory, as attributes or by keys such as `flags["C"]`. Only `writeable` can be set."""

    c_contiguous: bool
    f_contiguous: bool
    owndata: bool
    writeable: bool
    aligned: bool = True
    writebackifcopy: bool = False
    set_writeable: InitVar[Callable[[bool], None] | None] = None

    def __post_init__(self, set_writeable: Callable[[bool], None] | None) -> None:
        vars(self)["_set_writeable"] = set_writeable

    def __setattr__(self, name: str, flag: bool) -> None:
        if "_set_writeable" in vars(self):
            if name != "writeable":
                raise AttributeError(f"the flag {name!r} cannot be set")
            vars(self)["_set_writeable"](flag)
        vars(self)[name] = bool(flag)

    @property
    def contiguous(self) -> bool:
        return self.c_contiguous

    @property
    def fortran(self) -> bool:
        return self.f_contiguous

    @property
    def forc(self) -> bool:
        return self.c_contiguous or self.f_contiguous

    @property
    def fnc(self) -> bool:
        return self.f_contiguous and not self.c_contiguous

    @property
    def behaved(self) -> bool:
        return self.writeable

    def __getitem__(self, key: str) -> bool:
        flag = getattr(self, _KEYS.get(key, key.lower()), None) if isinstance(key, str) and key.isupper() else None
        if not isinstance(flag, bool):
            raise KeyError(f"unknown flag {key!r}")
        return flag

    def __repr__(self) -> str:
        return "".join(f"  {each.name.upper()} : {getattr(self, each.name)}\n" for each in fields(self))
