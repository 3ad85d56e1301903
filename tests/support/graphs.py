"""Reads DOT files the way Graphviz does."""
from harness import run, xhost

ANY_LAYOUT = "-Kosage"  # the default takes seconds on a dense graph


class Graph:
    """`vertices` and `edges` hold attributes: by vertex, and by (caller, callee)."""

    def __init__(self, source):
        parsed = run("dot", ANY_LAYOUT, "-Tdot_json", stdin=source)
        assert parsed.stderr == ""
        objects = parsed.json.get("objects", [])
        self.vertices = {item["name"]: item for item in objects}
        self.edges = {(objects[edge["tail"]]["name"], objects[edge["head"]]["name"]): edge
                      for edge in parsed.json.get("edges", [])}
        assert len(self.edges) == len(parsed.json.get("edges", []))

    def name(self, vertex):
        return self.vertices[vertex]["label"].split("\\n")[0].strip("{").split("|")[0]

    def names(self):
        return {self.name(vertex) for vertex in self.vertices if vertex != "F0"}

    def named_edges(self, attribute="label"):
        """One attribute of each edge, by the names of its ends. The root is ""."""
        return {tuple("" if end == "F0" else self.name(end) for end in ends): edge.get(attribute)
                for ends, edge in self.edges.items()}

    def reachable(self):
        found = {"F0"}
        while more := {callee for caller, callee in self.edges if caller in found} - found:
            found |= more
        return found


def graph_of(*arguments):
    return Graph(xhost(*arguments).bytes)


def drawn_texts(source):
    """The lines of text that Graphviz draws in each vertex."""
    laid_out = run("dot", ANY_LAYOUT, "-Tjson", stdin=source)
    assert laid_out.stderr == ""
    return {item["name"]: [step["text"] for step in item["_ldraw_"] if step["op"] == "T"]
            for item in laid_out.json["objects"]}
