"""What can be said about a file. The catalog, configs and the command line all say it the same way."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator

Column = int | str  # a name, or a position from 0 that may count back from the end
Format = Literal["text", "excel", "arff", "keel", "matlab", "r", "parquet", "libsvm", "gct", "geo", "orange", "rses"]
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "whitespace": " ", "comma": ",", "semicolon": ";"}


def as_list(value: Any) -> Any:
    """Where a list is wanted, one value may stand for a list of it."""
    if value is None:
        return []
    return value if isinstance(value, list | tuple) else [value]


Columns = Annotated[list[Column], BeforeValidator(as_list)]
Texts = Annotated[list[str], BeforeValidator(lambda value: [str(item) for item in as_list(value)])]


class FileOptions(BaseModel):
    """Whatever is left as None is worked out from the file."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    # How the cells are laid out
    format: Format | None = None
    encoding: str = "utf-8-sig"
    separator: str | None = None
    sheet: Texts = []  # several are put side by side
    skip: Annotated[int, Field(ge=0)] = 0
    transpose: bool = False
    header: bool | None = None
    # How they are written
    decimal: Literal[".", ","] | None = None
    dates: Literal["day-first", "month-first"] | None = None
    missing: Texts = []
    case: Literal["fold", "keep"] | None = None
    # What the columns are for
    target: Columns = []  # several are the indicators of a one-hot label
    drop: Columns = []
    nominal: Columns = []
    groups: Column | None = None
    labels: str | None = None  # another file, which holds the target

    @field_validator("separator")
    @classmethod
    def _one_character(cls, separator: str | None) -> str | None:
        if separator is not None:
            separator = _SEPARATOR_NAMES.get(separator.lower(), separator)
            if len(separator) != 1 or separator in '"\r\n':
                raise ValueError("should be one character, 'tab' or 'space'")
        return separator
