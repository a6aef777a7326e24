"""The object behind `x.flags`."""

from dataclasses import dataclass, fields

_KEYS = {"C": "c_contiguous", "F": "f_contiguous", "O": "owndata", "W": "writeable", "A": "aligned", "B": "behaved"}


@dataclass(frozen=True, repr=False)
class Flags:
    """How an array lies in memory, as attributes or by NumPy's keys, such as `flags["C"]`. None can be set."""

    c_contiguous: bool
    f_contiguous: bool
    owndata: bool
    writeable: bool
    aligned: bool = True
    writebackifcopy: bool = False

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
