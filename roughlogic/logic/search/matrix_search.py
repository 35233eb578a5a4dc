"""The search below a node with few open clauses, where nearly all nodes lie.

The node's lists are transposed once, and nothing below it copies a clause. Its candidates are
renumbered as *slots*, the most frequent first. Its clauses are cut into *bands* of 64, and each
group takes whole bands: the open clauses, then the private ones of each member. A node further
down has a *mask* for each band, of the clauses that are still open or private. Each member chosen
since adds a group, which repeats the open bands.

To *try* a slot is to take its clauses out of all masks at once, and see which groups go empty. If
none does, there is a child. If only the open one does, there is a reduct. These nodes are tiny, so
taken singly they would cost mostly mispredicted branches. Instead a *batch* of one level is made
in one loop and tried in the next, and what to keep is decided by arithmetic.
"""

from typing import Any

from roughlogic.logic.search.clause_lists import claim, overlap
from roughlogic.logic.search.word_steps import add_to, add_to_set, copy_set, has, whole_vectors
from roughlogic.logic.search.workspace import (
    ALL,
    BARE,
    FOUND,
    MOST_PENDING,
    NODE_ROOM,
    NODES,
    ONE,
    ROW_BAND,
    ROW_PLANE,
    SETS,
    STATE,
    STRIPE,
    WORK_LEFT,
    ZERO,
    BitMatrix,
    Flat,
    Results,
    SearchInput,
    Shape,
)
from roughlogic.runtime.compiled import kernel, step
from roughlogic.runtime.intrinsics import (
    LANES,
    keep_loops_rolled,
    load,
    lowest_bit,
    peek,
    poke,
    popcount,
    signed,
    splat,
    store,
    store_where,
    transpose_bits,
    zero_halves,
)

# A node is its candidates, its branch and its chosen set, then its masks. A child that is not yet
# made, or a reduct not yet written, is the place of a node and a slot in one word.
_SLOT_BITS = 16
_SLOT = (1 << _SLOT_BITS) - 1

_UNSEEN_CLAUSES = 4


@kernel
def transpose(source: Flat, start: int, target: Flat, to: int) -> None:
    """Transpose a square of 64 words. It is a kernel so that its long code is not repeated."""
    transpose_bits(source, start, target, to)


@step
def load_matrix(
    problem: SearchInput,
    matrix: BitMatrix,
    shape: Shape,
    lists: Flat,
    plane: int,
    stack: Flat,
    chosen: int,
    group: int,
    end: int,
) -> None:
    """Fill the matrix from a settled node, and make a pending child of each slot in its branch."""
    words, slots, stride, nodes = shape.words, shape.slots, shape.stride, matrix.nodes
    span = (slots + 63) >> 6
    variables, square, rows, ends = matrix.variables, matrix.square, matrix.rows, matrix.ends
    slot = index = children = 0
    while slot < slots:
        variable = signed(peek(problem.by_frequency, index))
        poke(variables, slot, variable)
        slot += has(stack, chosen + words, variable)
        index += 1
    for slot in range(slots):
        in_branch = has(stack, chosen + 2 * words, signed(peek(variables, slot)))
        poke(matrix.pending, children, slot)
        children += in_branch
        before = peek(nodes, slot >> 6) if slot & 63 else ZERO
        poke(nodes, slot >> 6, before | (ONE ^ in_branch) << (slot & 63))
    copy_set(stack, chosen, nodes, 2 * span, words)

    for index in range(stride >> 4):
        poke(ends, index, ZERO)
    band, masks = 0, _masks_at(span, words)
    while group < end:
        header, is_open = signed(peek(lists, group)), not band
        first, group = group + 1, group + 1 + (header >> 1)
        while first < group and not header & 1:
            left = group - first
            poke(nodes, masks + band, ALL >> (64 - left) if left < 64 else ALL)
            if left <= 64:
                _toggle_end(ends, band)
            for word in range(words):
                if peek(stack, chosen + words + word):
                    transpose(lists, word * plane + first, square, 64 * word)
            for slot in range(slots):
                held = peek(square, signed(peek(variables, slot)))
                poke(matrix.columns, slot * stride + band, held)
                if is_open:
                    poke(rows, (slot >> 6) * ROW_PLANE + band * ROW_BAND + (slot & 63), held)
            for word in range(span if is_open else 0):
                index = word * ROW_PLANE + band * ROW_BAND
                transpose(rows, index, rows, index)
            band, first = band + 1, first + 64


@kernel
def search_matrix(matrix: BitMatrix, results: Results, shape: Shape, top: int, work: int) -> int:
    """Search from the `top` pending children of the node that was loaded.

    Returns how many nodes are pending: none, unless the work or the room for reducts ran out.
    """
    keep_loops_rolled()
    words, width = shape.words, shape.width
    if words > 1:
        return _search(matrix, results, shape, (shape.slots + 63) >> 6, words, width, top, work)
    if width > 1:  # inlined with constants, most inner loops disappear
        return _search(matrix, results, shape, 1, 1, width, top, work)
    return _search(matrix, results, shape, 1, 1, 1, top, work)


@step
def _search(
    matrix: BitMatrix,
    results: Results,
    shape: Shape,
    span: int,
    words: int,
    width: int,
    top: int,
    work: int,
) -> int:
    columns, nodes, path, tallies = matrix.columns, matrix.nodes, matrix.path, results.tallies
    bands, stride, masks = shape.bands, shape.stride, _masks_at(span, words)
    level = deepest = 0
    # For each level, the path has where its pending children start, and where its nodes end.
    poke(path, 0, 0)
    poke(path, 1, masks + whole_vectors(bands))
    while top and work > 0 and signed(peek(tallies, FOUND)) <= results.full:
        while top == signed(peek(path, 2 * level)):
            _toggle_end(matrix.ends, bands - 1)
            level, bands = level - 1, bands - width
        bottom, first = signed(peek(path, 2 * level)), signed(peek(path, 2 * level + 1))
        level += 1
        if level > deepest:
            deepest = level
            for slot in range(shape.slots):
                copy_set(columns, slot * stride, columns, slot * stride + bands, width)

        length, end, tries, made = masks + whole_vectors(bands + width), first, 0, 0
        most = 1 if top >= MOST_PENDING or first >= NODE_ROOM else shape.batch
        while top > bottom and tries < most and made < most:
            top, made = top - 1, made + 1
            child = signed(peek(matrix.pending, top))
            parent, slot = child >> _SLOT_BITS, child & _SLOT
            _add_member(nodes, parent, end, span, words, slot, signed(peek(matrix.variables, slot)))
            _take_out(nodes, parent + masks, end + masks, columns, slot * stride, width, bands)
            tries += _pick_branch(matrix.rows, nodes, end, masks, span, width)
            if shape.spare < shape.slots:
                _respect_size(matrix.rows, nodes, end, masks, span, width, shape.spare - level)
            end += length
        bands += width
        _toggle_end(matrix.ends, bands - 1)
        poke(path, 2 * level, top)
        poke(path, 2 * level + 1, end)

        count = _try_branches(matrix, first, end, length, masks, span, bands, stride)
        after, reducts = _sort_out(matrix, count, top, width)
        top = after if level + 1 < shape.spare else top
        add_to(results.by_size, shape.size + level + 1, reducts)
        if len(results.found):
            _write_reducts(matrix, results, reducts, span, words)
        add_to(tallies, NODES, made)
        work -= made * (8 + 4 * width * span + (length >> 3))
        work -= count * (1 + 3 * ((bands + STRIPE - 1) >> 4))
    poke(tallies, WORK_LEFT, work)
    return top


@step
def _add_member(
    nodes: Flat, parent: int, child: int, span: int, words: int, slot: int, variable: int
) -> None:
    """Give a child its sets. Its slot then becomes a candidate of the children made after it."""
    copy_set(nodes, parent, nodes, child, span)
    add_to_set(nodes, parent, slot if span > 1 else slot & 63)
    copy_set(nodes, parent + 2 * span, nodes, child + 2 * span, words)
    add_to_set(nodes, child + 2 * span, variable if words > 1 else variable & 63)


@step
def _take_out(
    nodes: Flat, parent: int, child: int, columns: Flat, column: int, width: int, bands: int
) -> None:
    """Give a child its masks. The open clauses that its member hits are that member's group."""
    band = 0
    while band < bands:
        store(nodes, child + band, load(nodes, parent + band) & ~load(columns, column + band))
        band += LANES
    for band in range(width):
        poke(nodes, child + bands + band, peek(nodes, parent + band) & peek(columns, column + band))


@step
def _pick_branch(rows: Flat, nodes: Flat, node: int, masks: int, span: int, width: int) -> int:
    """Move the candidates of a short open clause to the branch, and return their number.

    Clauses are in the order of their sizes, so a band's last few seldom repay a look.
    """
    best = 1 << 62
    for band in range(width):
        rest = peek(nodes, node + masks + band)
        while True:
            for _ in range(2):  # with no clause left, this reads the row that holds every slot
                row = band * ROW_BAND + lowest_bit(rest)
                key = overlap(rows, row, ROW_PLANE, span, nodes, node) << 16 | row
                best = key if key < best else best
                rest &= rest - ONE
            if popcount(rest) <= _UNSEEN_CLAUSES:
                break
    for word in range(span):
        candidates, held = peek(nodes, node + word), peek(rows, word * ROW_PLANE + (best & 0xFFFF))
        poke(nodes, node + span + word, candidates & held)
        poke(nodes, node + word, candidates & ~held)
    return best >> 16


@step
def _respect_size(
    rows: Flat, nodes: Flat, node: int, masks: int, span: int, width: int, spare: int
) -> None:
    """Empty the branch if the open clauses need more than `spare` members, one of them its own.

    If only one may be added, keep the slots that are in all open clauses.
    """
    claimed, is_last = len(nodes) - span, spare == 1
    copy_set(nodes, node + span, nodes, claimed, span)
    for band in range(width):
        rest = peek(nodes, node + masks + band)
        while rest:
            row = band * ROW_BAND + lowest_bit(rest)
            if is_last:
                for word in range(span):
                    at = node + span + word
                    poke(nodes, at, peek(nodes, at) & peek(rows, word * ROW_PLANE + row))
            else:
                spare -= claim(rows, row, ROW_PLANE, span, nodes, node, claimed)
            rest &= rest - ONE
    for word in range(span if spare < 1 else 0):
        poke(nodes, node + span + word, ZERO)


@step
def _try_branches(
    matrix: BitMatrix,
    node: int,
    end: int,
    length: int,
    masks: int,
    span: int,
    bands: int,
    stride: int,
) -> int:
    """Try each slot in the branch of each node, and return the number of tries.

    Nothing is sorted out yet: a store whose place waited on a verdict would hold up the next try.
    """
    columns, nodes, ends = matrix.columns, matrix.nodes, matrix.ends
    tries, first_ends = 0, signed(peek(ends, 0))
    while node < end:
        low, high = load(nodes, node + masks), load(nodes, node + masks + LANES)
        for word in range(span):
            branch = peek(nodes, node + span + word)
            while branch:
                slot = 64 * word + lowest_bit(branch)
                column, band = slot * stride, STRIPE
                poke(matrix.tries, tries, node << _SLOT_BITS | slot)
                verdict, carry = _emptied(low, high, columns, column, first_ends, 0)
                while band < bands:
                    at, last = node + masks + band, signed(peek(ends, band >> 4))
                    lower, upper = load(nodes, at), load(nodes, at + LANES)
                    more, carry = _emptied(lower, upper, columns, column + band, last, carry)
                    verdict |= more << 31
                    band += STRIPE
                poke(matrix.verdicts, tries, verdict)
                tries += 1
                branch &= branch - ONE
        node += length
    return tries


@step
def _emptied(
    low: Any, high: Any, columns: Flat, column: int, ends: int, carry: int
) -> tuple[int, int]:
    """Return those `ends` of a stripe whose groups a slot would empty, and a carry for the next.

    A bit stands for half a band. If all of a group's bits but the last are added to those of them
    that are not empty, there is a carry into the last unless none is.
    """
    empty = zero_halves(low & ~load(columns, column), high & ~load(columns, column + LANES))
    inner = ends ^ 0xFFFFFFFF
    carries = (inner & ~empty) + inner + carry
    return ends & empty & ~carries, carries >> 32


@step
def _sort_out(matrix: BitMatrix, count: int, top: int, width: int) -> tuple[int, int]:
    """Push the tries that gave a child, and keep those that gave a reduct. Returns both ends."""
    store(matrix.verdicts, count, splat(1))  # no verdict
    index = reducts = 0
    while index < count:
        tries, verdicts = load(matrix.tries, index), load(matrix.verdicts, index)
        top = store_where(matrix.pending, top, tries, verdicts - 1)  # negative if it was 0
        reducts = store_where(matrix.tries, reducts, tries, (verdicts ^ 1 << 2 * width - 1) - 1)
        index += LANES
    return top, reducts


@step
def _write_reducts(matrix: BitMatrix, results: Results, count: int, span: int, words: int) -> None:
    found, row = results.found, signed(peek(results.tallies, FOUND))
    for index in range(count):
        reduct = signed(peek(matrix.tries, index))
        chosen = (reduct >> _SLOT_BITS) + 2 * span
        variable = signed(peek(matrix.variables, reduct & _SLOT))
        if words == 1:
            poke(found, row, peek(matrix.nodes, chosen) | ONE << variable)
        else:
            copied = 0
            while copied < words:  # it may write past the row, into those still to come
                store(found, row + copied, load(matrix.nodes, chosen + copied))
                copied += LANES
            add_to_set(found, row, variable)
        row += words
    poke(results.tallies, FOUND, row)


@step
def unload_matrix(matrix: BitMatrix, shape: Shape, count: int, stack: Flat, node: int) -> int:
    """Put the pending nodes on the stack, in the place of the matrix's own; return the new top."""
    nodes, variables, words, slots = matrix.nodes, matrix.variables, shape.words, shape.slots
    length, span = SETS + 3 * words, (slots + 63) >> 6
    top = node + count * length
    while count:
        count -= 1
        child, at = signed(peek(matrix.pending, count)), node + count * length
        parent = child >> _SLOT_BITS
        poke(stack, at + STATE, BARE)
        for word in range(words):
            poke(stack, at + SETS + word, peek(nodes, parent + 2 * span + word))
            poke(stack, at + SETS + words + word, ZERO)
        add_to_set(stack, at + SETS, signed(peek(variables, child & _SLOT)))
        for slot in range(slots):
            if has(nodes, parent, slot):
                add_to_set(stack, at + SETS + words, signed(peek(variables, slot)))
        add_to_set(nodes, parent, child & _SLOT)
    return top


@step
def _masks_at(span: int, words: int) -> int:
    return whole_vectors(2 * span + words)


@step
def _toggle_end(ends: Flat, band: int) -> None:
    poke(ends, band >> 4, peek(ends, band >> 4) ^ ONE << 2 * (band & 15) + 1)
