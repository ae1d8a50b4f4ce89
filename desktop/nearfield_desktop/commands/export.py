"""The Export menu's further tables, its script and its options."""

from functools import partial

from nearfield.export.clusters import centres_table, profiles_table
from nearfield.export.results import EXTRAS
from nearfield.messages import Message
from nearfield_desktop.commands.command import Command, Menu, Reason, only_in
from nearfield_desktop.commands.flows import exporting


def _option(name: str, title: Message, blocked: Reason = lambda window: None) -> Command:
    return Command(
        title,
        lambda window: window.export_options.symmetric_difference_update({name}),
        checked=lambda window: name in window.export_options,
        blocked=blocked,
    )


EXTRA = {name: _option(name, extra.title, only_in(extra.mode)) for name, extra in EXTRAS.items()}
VERBATIM = _option(exporting.VERBATIM, Message("Keep formula-like text verbatim"))
QUOTE_ROWS = _option(exporting.QUOTE_ROWS, Message("Quote real rows in a report"))
OPTIONS = Menu(Message("Options"), [*EXTRA.values(), None, VERBATIM, QUOTE_ROWS])
COPY_RESULTS = Command(
    Message("Copy with results"), partial(exporting.copy_rows, data_alone=False), ("Ctrl+C",)
)
COPY_DATA = Command(Message("Copy data"), partial(exporting.copy_rows, data_alone=True))
CENTRES = Command(
    Message("Export centres…"),
    lambda window: exporting.export_clusters(
        window, Message("Export centres"), centres_table, "-centres"
    ),
    blocked=only_in("kmeans"),
)
PROFILES = Command(
    Message("Export profiles…"),
    lambda window: exporting.export_clusters(
        window, Message("Export profiles"), profiles_table, "-profiles"
    ),
    blocked=only_in("kmeans"),
)
REPORT = Command(Message("Export a report…"), exporting.export_report, ("Ctrl+Shift+R",))
SCRIPT = Command(Message("Export as Python…"), exporting.export_script)
LABEL_ANOTHER = Command(Message("Label another file…"), exporting.label_another_file)
