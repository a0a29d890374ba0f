"""A mitmproxy add-on that parses, filters and serialises, by the steps that support/filter.js took for the same rule."""

import json
from pathlib import Path

from mitmproxy import ctx

NESTED = (dict, list)


def compile_step(step):
    """Each key's step as a tuple, which Python unpacks fastest, or None for a key that is cut."""
    return {
        key: None
        if to["cut"]
        else (None if to["settled"] else compile_step(to), to["ifLink"], to["ifEmpty"], to["search"])
        for key, to in step["next"].items()
    }


def has_member(value):
    return any(map(has_member, value)) if type(value) is list else type(value) is dict and bool(value)


def walk(value, steps):
    if type(value) is list:
        return [walk(item, steps) if type(item) in NESTED else item for item in value]
    kept = {}
    for key, member in value.items():
        step = steps[key]
        if step is None:
            continue
        below, if_link, if_empty, search = step
        if below is not None and type(member) in NESTED:
            member = walk(member, below)
        if if_link and type(member) is str and member.startswith(("https:", "http:")):
            continue
        if if_empty and member in (None, "", [], {}):
            continue
        if not search or has_member(member):
            kept[key] = member
    return kept


class Filter:
    def load(self, loader):
        loader.add_option("filter_settings", str, "", "A JSON file with the steps and the upstream's ports")

    def configure(self, updated):
        if "filter_settings" in updated and ctx.options.filter_settings:
            settings = json.loads(Path(ctx.options.filter_settings).read_text())
            self.steps = compile_step(settings["steps"])
            self.ports = settings["ports"]

    def requestheaders(self, flow):
        # Through `data`, so that the Host header stays. Redirecting in server_connect would defeat connection reuse.
        flow.request.data.host = "127.0.0.1"
        flow.request.data.port = self.ports[flow.request.scheme]

    def server_connect(self, data):
        if data.server.address[0] != "127.0.0.1":
            data.server.error = "The benchmark stays on loopback."

    def response(self, flow):
        kept = walk(json.loads(flow.response.content), self.steps)
        # Like Prunewire, it does not spend time compressing what it has filtered.
        flow.response.headers.pop("content-encoding", None)
        flow.response.content = json.dumps(kept, ensure_ascii=False, separators=(",", ":")).encode()


addons = [Filter()]
