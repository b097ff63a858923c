"""Looks for identifiers in all that a folder holds, as a curious reader would. It shares no code with redaction."""

import gzip
import io
import re
import tarfile

# Three letters turn up by chance in "ssdlab", and in any picture.
_SHORTEST_ANYWHERE = 6


def contents(folder):
    """The name and bytes of each file, and of each file inside an archive or a .gz."""
    for path in sorted(folder.rglob("*")):
        yield from _opened(str(path.relative_to(folder)), path.read_bytes() if path.is_file() else b"")


def _opened(name, content):
    yield name, content
    if name.endswith(".tar.gz"):
        with tarfile.open(fileobj=io.BytesIO(content)) as tar:
            for member in tar:
                owner = f"{member.uname} {member.gname} {member.pax_headers}".encode()
                yield f"{name}!{member.name}!header", owner
                yield from _opened(f"{name}!{member.name}", tar.extractfile(member).read() if member.isfile() else b"")
    elif name.endswith(".gz"):
        yield f"{name}!", gzip.decompress(content)


def found(folder, identifiers):
    """For each identifier that is there, the files that have it in their name or content."""
    places = {}
    for name, content in contents(folder):
        texts = [content.decode(encoding, "replace") for encoding in ("utf-8", "cp949")]
        if b"\0" in content:
            texts += [content[start:].decode("utf-16-le", "replace") for start in (0, 1)]
        everything = "\n".join([name, *texts]).lower()
        readable = name.lower() if name.endswith((".png", ".gz")) else everything
        for each in identifiers:
            if each.lower() in everything and (
                len(each) >= _SHORTEST_ANYWHERE
                or re.search(rf"(?<![a-z0-9]){re.escape(each.lower())}(?![a-z0-9])", readable)
            ):
                places.setdefault(each, []).append(name)
    return places


def without_texts(summary):
    """Its figures, statuses and names of phases: all but what is written for people."""
    texts = {"message", "reason", "file", "comment", "source", "problems", "encoding"}
    if isinstance(summary, dict):
        return {key: without_texts(value) for key, value in summary.items() if key not in texts}
    return [without_texts(item) for item in summary] if isinstance(summary, list) else summary
