"""The public data sets that come with the app."""

from dataclasses import dataclass
from importlib import resources

from nearfield.data.reading import read_table
from nearfield.data.table import Role, Table
from nearfield.messages import Message


@dataclass(frozen=True)
class Sample:
    title: Message
    credit: Message
    file: str  # features, then the class

    def load(self) -> Table:
        bundled = resources.files("nearfield_resources") / "samples" / self.file
        with resources.as_file(bundled) as path:
            table = read_table(path)
        features: list[Role] = ["feature"] * (len(table.names) - 1)
        return table.with_roles([*features, "label"])


SAMPLES = {
    "iris": Sample(
        Message("Iris flowers"),
        Message("Measured by Edgar Anderson and published by R. A. Fisher (1936)."),
        "iris.csv",
    ),
    "wine": Sample(
        Message("Wines"),
        Message("By M. Forina and others, from the UCI Machine Learning Repository."),
        "wine.csv",
    ),
    "digits": Sample(
        Message("Handwritten digits"),
        Message("By E. Alpaydin and C. Kaynak (1998), from the UCI Machine Learning Repository."),
        "digits.csv",
    ),
}
