"""Depth-first enumeration of minimal hitting sets, after Murakami and Uno (2014).

A node has *chosen* variables, its *members*, and *candidates*, which may still join them. It keeps
the *open* clauses, which no member hits, and for each member its *private* clauses, which it alone
hits. It branches on the open clause with the fewest candidates. Two rules *settle* a node, and
leave no minimality test to do:

- A candidate in all private clauses of a member would make that member redundant. It is barred.
- A candidate in all open clauses is a *finisher*: it completes a reduct, with no visit.

The paper calls open clauses *uncov* and private ones *crit*. A member is *safe* once one of its
private clauses has no candidate: nothing can then make it redundant, so its clauses are dropped.
A variable is *forced* if it is the only candidate of an open clause.

Near the root, a node's clauses are lists that it filters from its parent's (`clause_lists.py`).
Once few are open, they become a bit matrix that all nodes below share (`matrix_search.py`).
"""

from roughlogic.logic.search.clause_lists import (
    choose_forced,
    claim,
    descend,
    mark_hits,
    overlap,
    rebuild,
    settle,
    shortest,
)
from roughlogic.logic.search.matrix_search import (
    load_matrix,
    search_matrix,
    transpose,
    unload_matrix,
)
from roughlogic.logic.search.word_steps import add_to, add_to_set, copy_set
from roughlogic.logic.search.workspace import (
    ALL,
    BARE,
    BATCH_TRIES,
    END,
    FORCED,
    FOUND,
    FRESH,
    MOST_BANDS,
    MOST_CELLS,
    MOST_OPEN,
    NODES,
    ONE,
    SETS,
    SETTLED,
    START,
    STATE,
    STRIPE,
    VARIABLE,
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
    lowest_bit,
    peek,
    poke,
    signed,
)

_NODE_WORK, _BAND_WORK = 64, 60  # what a node costs besides its lists, and a band besides its slots

# A larger matrix saves lists, but makes every try dearer. The search is fastest when matrices take
# about five times the work of lists, so the open clauses of a matrix follow the balance of the two.
_MATRIX_SHARE, _WORK_PER_CLAUSE = 5, 8192
_LEAST_BALANCE, _FIRST_BALANCE, _MOST_BALANCE = (_WORK_PER_CLAUSE * n for n in (16, 32, MOST_OPEN))


@kernel
def advance(
    problem: SearchInput,
    matrix: BitMatrix,
    results: Results,
    lists: Flat,
    marks: Flat,
    stack: Flat,
    depth: int,
    work: int,
) -> int:
    """Search the `depth` nodes on the stack until `work` is spent or a buffer is full.

    Returns the number of nodes left. The reducts not yet found are exactly those that add
    candidates to the chosen set of one of them.
    """
    keep_loops_rolled()
    words, tallies = problem.words, results.tallies
    stride, plane = SETS + 3 * words, len(lists) // words - 64
    top, forced_work, balance, balanced = depth * stride, 0, _FIRST_BALANCE, work
    # A matrix that stops leaves many nodes to rebuild: fewer if its batches are small.
    grace, batch = work >> 3, BATCH_TRIES if work >> 12 >= BATCH_TRIES else 1 + (work >> 12)
    marking_work = problem.variables * problem.height // 4
    while top and work > 0 and signed(peek(tallies, FOUND)) <= results.full:
        if top + (problem.most_pending + 2) * stride > len(stack):
            break
        node = top - stride
        candidates = node + SETS + words
        state, start = signed(peek(stack, node + STATE)), signed(peek(stack, node + START))
        end = signed(peek(stack, node + END))
        if state == SETTLED:
            top = _push_child(problem, stack, node)
            continue
        add_to(tallies, NODES, 1)

        size = _size(stack, node + SETS, words)
        needed = end - start if state == FRESH else problem.clauses
        if state == BARE or end + needed + problem.variables + 2 * LANES > plane:
            _forget_lists(stack, stride, node)
            state, end = FORCED if state == FORCED else BARE, 0
        if state == FRESH:
            variable = signed(peek(stack, node + VARIABLE))
            work -= (end - start) * words // 2
            start, end = end, descend(lists, plane, words, stack, candidates, variable, start, end)
        else:
            forcing = state == FORCED or problem.is_often_forced
            _mark(problem, marks, stack, node + SETS, forcing)
            start, end = end, rebuild(problem, marks, lists, plane, stack, node + SETS, end)
            size, forced_work = _size(stack, node + SETS, words), 0
            work -= marking_work if forcing else (size + 1) * problem.height
            work -= 2 * (end - start) * words if end > 0 else 0

        top = node  # unless it turns out to have children
        unhit = signed(peek(lists, start) >> ONE)
        spare = problem.largest - size
        work -= _NODE_WORK
        if end < 0 or spare < (unhit > 0):
            continue
        if not unhit:
            _report(results, stack, node + SETS, words, size, -1)
            continue
        work -= (end - start) * words // 2
        bands = settle(lists, plane, words, stack, candidates, start, end)
        for word in range(words):
            finishers = peek(stack, candidates + words + word)
            while finishers:
                variable = 64 * word + lowest_bit(finishers)
                _report(results, stack, node + SETS, words, size + 1, variable)
                finishers &= finishers - ONE
        choices = _pick_branch(problem, lists, plane, stack, node, start, unhit, spare)
        if not choices:
            continue

        slots, width = _size(stack, candidates, words), (unhit + 63) >> 6
        room = bands + width * (slots if slots < unhit else unhit) + STRIPE - 1 & -STRIPE
        fits = slots <= problem.most_slots and room <= MOST_BANDS and slots * room <= MOST_CELLS
        balance, balanced = _within_limits(balance + _MATRIX_SHARE * (balanced - work)), work
        if fits and unhit * _WORK_PER_CLAUSE <= balance:
            shape = Shape(slots, width, bands, room, words, size, spare, batch)
            load_matrix(problem, matrix, shape, lists, plane, stack, node + SETS, start, end)
            work -= bands * (_BAND_WORK * words + slots)
            left = search_matrix(matrix, results, shape, choices, work + grace)
            top = unload_matrix(matrix, shape, left, stack, node)
            after = signed(peek(tallies, WORK_LEFT)) - grace
            balance += _MATRIX_SHARE * (balanced - work) - (work - after)
            work = balanced = after
            continue
        poke(stack, node + START, start)
        poke(stack, node + END, end)
        # Forced variables are taken singly until that has cost as much as taking all at once.
        forced_work = forced_work + (end - start) * words if choices == 1 else 0
        if forced_work > marking_work and state == FRESH:
            poke(stack, node + STATE, FORCED)
            poke(stack, node + END, start)
            top = node + stride
        else:
            poke(stack, node + STATE, SETTLED)
            top = _push_child(problem, stack, node)
    poke(tallies, WORK_LEFT, work)
    return top // stride


@kernel
def fill_columns(rows: Flat, clauses: int, words: int, columns: Flat, squares: Flat) -> None:
    """Transpose the rows, with 128 words of `squares` to work in."""
    height = len(columns) // (64 * words)
    for index in range(height):
        for word in range(words):
            for clause in range(64 * index, 64 * index + 64):
                held = peek(rows, clause * words + word) if clause < clauses else ZERO
                poke(squares, clause & 63, held)
            transpose(squares, 0, squares, 64)
            for bit in range(64):
                poke(columns, (64 * word + bit) * height + index, peek(squares, 64 + bit))


@step
def _within_limits(balance: int) -> int:
    if balance < _LEAST_BALANCE:
        return _LEAST_BALANCE
    return balance if balance < _MOST_BALANCE else _MOST_BALANCE


@step
def _mark(problem: SearchInput, marks: Flat, stack: Flat, chosen: int, forcing: bool) -> None:
    """Mark the clauses that members hit once and twice, then the same for candidates.

    Unless it is `forcing` variables, every clause passes for one that a candidate hits.
    """
    columns, words, height = problem.columns, problem.words, problem.height
    for turn in range(1 + forcing):
        if turn:
            choose_forced(problem, marks, stack, chosen)
        mark_hits(columns, height, words, stack, chosen, marks, 0)
        if forcing:
            mark_hits(columns, height, words, stack, chosen + words, marks, 2 * height)
    for index in range(height):
        past = 64 * index + 64 - problem.clauses  # the padding must not pass for open clauses
        if past > 0:
            poke(marks, index, peek(marks, index) | (ALL << (64 - past) if past < 64 else ALL))
        if not forcing:
            poke(marks, 2 * height + index, ALL)


@step
def _pick_branch(
    problem: SearchInput,
    lists: Flat,
    plane: int,
    stack: Flat,
    node: int,
    start: int,
    unhit: int,
    spare: int,
) -> int:
    """Set the node's branch and return its size, or 0 if `spare` variables cannot hit all."""
    words = problem.words
    candidates, branch = node + SETS + words, node + SETS + 2 * words
    if spare < 2:
        return 0
    if spare < unhit and problem.largest < problem.variables:
        for word in range(words):
            poke(stack, branch + word, ZERO)
        for clause in range(start + 1, start + 1 + unhit):
            spare -= claim(lists, clause, plane, words, stack, candidates, branch)
        if spare < 0:
            return 0
    clause = shortest(lists, plane, words, stack, candidates, start + 1, start + 1 + unhit)
    for word in range(words):
        held = peek(lists, word * plane + clause)
        poke(stack, branch + word, held & peek(stack, candidates + word))
    return _size(stack, branch, words)


@step
def _push_child(problem: SearchInput, stack: Flat, node: int) -> int:
    """Push the node's next child, and return the new top. The last child replaces the node."""
    words = problem.words
    stride, branch = SETS + 3 * words, node + SETS + 2 * words
    best = left = 0  # branching on frequent variables first leaves fewer nodes
    for word in range(words):
        rest = peek(stack, branch + word)
        while rest:
            variable = 64 * word + lowest_bit(rest)
            key = signed(peek(problem.occurrences, variable)) << 32 | variable
            best, left = key if key > best else best, left + 1
            rest &= rest - ONE
    variable = best & 0xFFFFFFFF
    home, bit = variable >> 6, ONE << (variable & 63)
    poke(stack, branch + home, peek(stack, branch + home) ^ bit)
    poke(stack, branch - words + home, peek(stack, branch - words + home) ^ bit)
    child = node + (stride if left > 1 else 0)
    copy_set(stack, node, stack, child, SETS + 2 * words)
    poke(stack, child + SETS + home, peek(stack, child + SETS + home) | bit)
    poke(stack, child + STATE, FRESH)
    poke(stack, child + VARIABLE, variable)
    return child + stride


@step
def _report(results: Results, stack: Flat, chosen: int, words: int, size: int, added: int) -> None:
    """Count a reduct, and write it down if that is wanted. A negative `added` adds nothing."""
    add_to(results.by_size, size, 1)
    if len(results.found):
        row = signed(peek(results.tallies, FOUND))
        copy_set(stack, chosen, results.found, row, words)
        if added >= 0:
            add_to_set(results.found, row, added)
        poke(results.tallies, FOUND, row + words)


@step
def _forget_lists(stack: Flat, stride: int, node: int) -> None:
    """Mark as BARE the nodes below this one, whose lists are about to be overwritten."""
    node -= stride
    while node >= 0 and peek(stack, node + STATE) != BARE:  # BARE nodes lie below all others
        poke(stack, node + STATE, BARE)
        node -= stride


@step
def _size(stack: Flat, variables: int, words: int) -> int:
    return overlap(stack, variables, 1, words, stack, variables)
