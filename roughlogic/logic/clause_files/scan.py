"""The two loops over a whole file. They run interpreted or compiled: see `tokens.py`."""

from collections.abc import MutableSequence, Sequence

LINE_END = 0  # the token number of a newline
CLAUSE_END, NOTHING = -1, -2  # meanings of a token that is no variable

_NEWLINE = ord("\n")
_SEPARATORS = sum(1 << byte for byte in b"\n \t,;")
_KEY_BITS = 2**54 - 1  # so that a key times 257 fits in 63 bits
_INDEX = 2**31 - 1  # masking with it spares the compiled loops a test for negative indices
_EXACT_KEY_BYTES = 6  # a token up to this long is known by its key
_LONG = 2**54  # added to the key of any other


def number_tokens(
    text: Sequence[int],
    slots: MutableSequence[int],
    known: MutableSequence[int],
    stream: MutableSequence[int],
) -> tuple[int, int]:
    """Number the distinct tokens of `text` from 1, and write the text to `stream` as numbers.

    Returns the length of the stream and the highest number. `text` ends with a newline. `slots`
    is an empty hash table with a power of two as its size; the scan stops when it is half full.
    `known[3 * n:]` gets the start, length and key of token n.
    """
    written = start = 0
    key, last_slot = 1, len(slots) - 1 & _INDEX
    known[0], known[2] = 0, -1  # the highest number; a key that an empty slot fails on
    for position in range(len(text)):
        byte = text[position & _INDEX]
        if byte >= 64 or not _SEPARATORS >> byte & 1:
            key = (key * 257 + byte) & _KEY_BITS
            continue
        if start < position:
            slot = (key * 2654435761 >> 16) & last_slot
            number = slots[slot] & _INDEX
            if known[3 * number + 2] != key or position - start > _EXACT_KEY_BYTES:
                number = look_up(text, start, position - start, key, slots, slot, known)
                if 2 * number > last_slot:
                    break
            stream[written & _INDEX] = number
            written += 1
        if byte == _NEWLINE:
            stream[written & _INDEX] = LINE_END
            written += 1
        start, key = position + 1, 1
    return written, known[0]


def look_up(
    text: Sequence[int],
    start: int,
    length: int,
    key: int,
    slots: MutableSequence[int],
    slot: int,
    known: MutableSequence[int],
) -> int:
    """Return the number of a token that may be new, long, or not in its own `slot`."""
    key += _LONG if length > _EXACT_KEY_BYTES else 0
    while slots[slot]:
        entry, same = 3 * slots[slot], 0
        if known[entry + 2] == key and known[entry + 1] == length:
            while same < length and text[known[entry] + same] == text[start + same]:
                same += 1
            if same == length:
                return slots[slot]
        slot = (slot + 1) & len(slots) - 1
    number = known[0] + 1
    slots[slot] = known[0] = number
    known[3 * number], known[3 * number + 1], known[3 * number + 2] = start, length, key
    return number


def set_bits(
    stream: Sequence[int], meanings: Sequence[int], rows: MutableSequence[int], step: int, at: int
) -> int:
    """Write the clauses of `stream` as rows of `step` bytes from `at`, and return where it ends."""
    for position in range(len(stream)):
        meaning = meanings[stream[position] & _INDEX]
        if meaning >= 0:
            rows[at + (meaning >> 3) & _INDEX] |= 1 << (meaning & 7)
        elif meaning == CLAUSE_END:
            at += step
    return at
