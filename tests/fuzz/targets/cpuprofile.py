"""V8's CPU profiles."""
import json

COMMANDS = ["account input", "flame -f folded --by file,function input",
            "tree --metric samples input"]


def seeds():
    nodes = [{"id": id, "children": [id + 1] * (id < 3),
              "callFrame": {"functionName": name, "url": "file:///a.js", "lineNumber": id}}
             for id, name in enumerate(["(root)", "f", "", "f"])]
    return [json.dumps({"nodes": nodes, "startTime": 5, "endTime": 90, "samples": [1, 3, 2, 3],
                        "timeDeltas": [3, 10, -1, 20.5]}).encode()]
