"""Reads records back through `xhost convert`."""
import yaml

from fdr import Event
from harness import xhost
from traces import KINDS, Record


def parse_yaml(text):
    return yaml.load(text, yaml.CSafeLoader)


def as_item(row):
    place = {"thread": row.get("thread", 0), "process": row.get("process", 0), "cpu": row["cpu"]}
    if row["kind"] in KINDS:
        return Record(KINDS.index(row["kind"]), row["func-id"], row["tsc"],
                      arguments=tuple(row.get("args", ())), **place)
    data = row["data"] if isinstance(row["data"], bytes) else row["data"].encode()
    return Event(data, row["tsc"], row["type"] if row["kind"] == "typed-event" else None, **place)


def items_in(text):
    """The traces.Record and fdr.Event of a YAML trace."""
    return [as_item(row) for row in parse_yaml(text)["records"]]


def read_items(*arguments, **options):
    """In the order in which the source passed them on."""
    return items_in(xhost("convert", "--sort=false", *arguments, **options).bytes)


def by_thread(items):
    return sorted(items, key=lambda item: (item.process, item.thread))
