"""Where each shard ends. A rerun keeps the earlier cuts, so that a change to the input stays in its shard."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from relatum._batch.receipts import Receipt, Receipts
from relatum._batch.work import Job
from relatum._core.errors import InputError
from relatum._io.texts import Text

_CHARACTERS_PER_SHARD = 5_000_000
_MOST_GROWTH = 2
"""A shard may grow to this many times the usual size before the later ones are cut anew."""
_UNREADABLE = "unreadable"


class Shard(NamedTuple):
    name: str
    jobs: list[Job]
    receipt: Receipt
    """The earlier one, if the input is unchanged."""
    is_unchanged: bool


def shard_name(number: int) -> str:
    return f"part-{number:06}"


def cut_into_shards(jobs: Iterable[Job], size: int, receipts: Receipts) -> Iterator[Shard]:
    """An unreadable document takes up its place, so that mending it moves no other."""
    ahead = _Lookahead(jobs)
    for number in count():
        earlier, following = (receipts.of_shard(shard_name(each)) for each in (number, number + 1))
        length = ahead.read(size, _CHARACTERS_PER_SHARD)
        if not length:
            return
        if earlier and following:
            reach = ahead.read(_MOST_GROWTH * size + 1, _MOST_GROWTH * _CHARACTERS_PER_SHARD)
            length = _earlier_length(ahead.checksums[:reach], earlier, following)
        taken, checksums = ahead.take(length)
        receipt = Receipt(length, _combined(checksums), checksums[0], errors=[])
        if earlier and earlier.checksum == receipt.checksum:
            yield Shard(shard_name(number), taken, earlier, is_unchanged=True)
        else:
            yield Shard(shard_name(number), taken, receipt, is_unchanged=False)


def _earlier_length(checksums: list[str], earlier: Receipt, following: Receipt) -> int:
    """Up to the document that began the next shard, if documents were added or removed before it."""
    is_changed = _combined(checksums[: earlier.size]) != earlier.checksum
    if is_changed and following.first != _UNREADABLE and following.first in checksums[1:]:
        return checksums.index(following.first, 1)
    return min(earlier.size, len(checksums))


class _Lookahead:
    def __init__(self, jobs: Iterable[Job]) -> None:
        self._rest = iter(jobs)
        self._jobs: list[Job] = []
        self.checksums: list[str] = []

    def read(self, most: int, most_characters: int) -> int:
        """How many jobs it takes to reach either size, or else how many are left."""
        length = characters = 0
        while length < most and characters < most_characters:
            if length == len(self._jobs):
                if (job := next(self._rest, None)) is None:
                    break
                self._jobs.append(job)
                self.checksums.append(_checksum(job))
            characters += len(self._jobs[length].text)
            length += 1
        return length

    def take(self, length: int) -> tuple[list[Job], list[str]]:
        taken = self._jobs[:length], self.checksums[:length]
        del self._jobs[:length], self.checksums[:length]
        return taken


def _checksum(job: Job) -> str:
    """Of the content, whichever file it came from."""
    if isinstance(content := job.content, InputError):
        return _UNREADABLE
    return _combined([repr(replace(content, source="") if isinstance(content, Text) else content)])


def _combined(parts: list[str]) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
