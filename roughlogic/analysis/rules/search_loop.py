"""The depth-first search for all minimal rules that meet a confidence and a support.

A row is *wrong* if it lacks the conclusion. In a minimal rule, each condition has a *critical* row:
a wrong one that it alone keeps out, and that a bound one step weaker would let in. Else the weaker
rule would have the same wrong rows and no fewer right ones. More conditions make no row critical,
so a branch ends when a condition has none, as in MMCS (Murakami and Uno, 2014).

A branch may add only the candidates that come before its own, and weaker bounds come first. So
every weaker rule is found earlier, and a trie of the rules so far tells whether one is minimal.

The loop is plain Python, so that small tables need no compiler; `search_kernel.py` compiles it.
"""

from typing import Any, NamedTuple

NONE, RULE_ENDS = -1, -2
DEPTH, NODES, WRITTEN, WORK = range(4)  # the places in `Stack.counters`
ENDINGS, BRANCHES, ALL = range(3)  # and in a line of `Stack.counts`

_WRONG_ROWS_TRIED = 32
_ROWS_AT_ONCE = 64
_WRONG = 2**32  # one sum counts the right rows below this, and the wrong ones above


class RuleGoal(NamedTuple):
    cells: Any  # rows by attributes, as items
    starts: Any
    attribute_of: Any
    highest: Any  # a cell meets an item if it is from that to this, or its attribute's first
    right: Any  # for each distinct row, how many of its copies have the conclusion
    wrong: Any
    needed: Any  # for each number of matching rows, how many must be right
    support: int
    largest: int
    ordered: bool
    remembers: bool  # false if critical rows alone prove a rule minimal


class Stack(NamedTuple):
    """Depth d has a line of `rows` and of `candidates`, for the first d conditions of the path.

    A line of rows begins with those that match. The critical rows of condition c start at
    `matching[c + 1]`. One is usually enough, so they are fetched from the line above on demand.
    """

    counters: Any
    rows: Any
    matching: Any  # how many rows do
    read: Any  # by depth and condition: how far its critical rows were read in the line above
    filled: Any  # and how far they reach in this one
    candidates: Any  # first those that end a rule, then those that may lead to one
    counts: Any  # by depth: the ends of those two kinds, and the first of the latter with a branch
    cursors: Any
    path: Any
    chosen: Any  # for each attribute, its item on the path
    # Scratch.
    sums: Any
    spare: Any
    active: Any
    caps: Any
    marks: Any
    # A node of the trie is three numbers: its item, its first child and its next sibling.
    trie: Any
    found: Any  # for each rule: the first right row that it matches, its items, and `NONE`s


def search(goal: RuleGoal, stack: Stack) -> None:
    """Go on until the work is spent, `found` or `trie` is full, or the depth is negative."""
    counters, counts, cursors, path = stack.counters, stack.counts, stack.cursors, stack.path
    depth = counters[DEPTH]
    while depth >= 0 and counters[WORK] > 0 and counters[WRITTEN] < len(stack.found):
        if counters[NODES] + 3 * goal.largest > len(stack.trie):
            break
        if cursors[depth] == NONE:
            sort_candidates(goal, stack, depth)
        place = (
            counts[depth, BRANCHES] if cursors[depth] == counts[depth, ENDINGS] else cursors[depth]
        )
        if place == counts[depth, ALL]:
            depth -= 1
            if depth >= 0:
                stack.chosen[goal.attribute_of[path[depth]]] = NONE
            continue
        cursors[depth] = place + 1
        path[depth] = item = stack.candidates[depth, place]
        stack.chosen[goal.attribute_of[item]] = item
        if all_stay_critical(goal, stack, depth) and not follows_from_a_rule(goal, stack):
            if place < counts[depth, ENDINGS]:
                record(goal, stack, depth)
            elif pass_candidates(goal, stack, depth, place):
                pass_rows(goal, stack, depth)
                depth += 1
                continue
        stack.chosen[goal.attribute_of[item]] = NONE
    counters[DEPTH] = depth


def meets(goal: RuleGoal, row: int, item: int) -> bool:
    at = goal.attribute_of[item]
    cell = goal.cells[row, at]
    return bool((cell == goal.starts[at]) | ((item <= cell) & (cell <= goal.highest[item])))


def sort_candidates(goal: RuleGoal, stack: Stack, depth: int) -> None:
    """Keep the candidates that end a rule, and after them those that may lead to one."""
    candidates, sums, caps = stack.candidates, stack.sums, stack.caps
    actives, total = count_rows(goal, stack, depth)
    endings = others = 0
    for k in range(stack.counts[depth, ALL]):
        item = candidates[depth, k]
        at = goal.attribute_of[item]
        own = sums[item] + sums[goal.starts[at]]
        good, bad = own % _WRONG, own // _WRONG
        has_critical = (
            sums[item - 1] - sums[item] >= _WRONG if goal.ordered else bad < total // _WRONG
        )
        if good + bad < goal.support or good < goal.needed[goal.support] or not has_critical:
            continue
        if goal.ordered and item > caps[at]:  # a weaker bound has ended a rule
            continue
        if good >= goal.needed[good + bad]:
            candidates[depth, endings], caps[at] = item, item
            endings += 1
        elif depth + 1 < goal.largest:
            stack.spare[others] = item
            others += 1
    for j in range(actives):
        caps[stack.active[j]] = NONE
    stack.counts[depth, ENDINGS] = stack.counts[depth, BRANCHES] = stack.counts[depth, ALL] = (
        endings
    )
    stack.cursors[depth] = 0
    if others:
        choose_branches(goal, stack, depth, others, total % _WRONG)


def count_rows(goal: RuleGoal, stack: Stack, depth: int) -> tuple[int, int]:
    """Sum the rows of each candidate. Return how many attributes have one, and the sum of all."""
    starts, sums, active = goal.starts, stack.sums, stack.active
    actives = total = 0
    for k in range(stack.counts[depth, ALL]):
        item = stack.candidates[depth, k]
        sums[item] = 0
        at = goal.attribute_of[item]
        if stack.caps[at] == NONE:
            stack.caps[at], active[actives] = len(sums), at
            actives += 1
            for other in range(starts[at], starts[at + 1] if goal.ordered else starts[at] + 1):
                sums[other] = 0
    for k in range(stack.matching[depth]):
        row = stack.rows[depth, k]
        own = goal.right[row] + goal.wrong[row] * _WRONG
        total += own
        for j in range(actives):
            sums[goal.cells[row, active[j]]] += own
    for j in range(actives if goal.ordered else 0):
        for item in range(starts[active[j] + 1] - 2, starts[active[j]], -1):
            sums[item] += sums[item + 1]
    tried = len(sums) if goal.ordered else stack.counts[depth, ALL]
    stack.counters[WORK] -= stack.matching[depth] * actives + tried
    return actives, total


def choose_branches(goal: RuleGoal, stack: Stack, depth: int, others: int, right: int) -> None:
    """Add the first `others` of `spare` to the candidates, unless too many wrong rows must stay.

    If a wrong row may not stay, only the candidates that keep it out need a branch. They come last.
    """
    staying = tried = 0
    hardest, fewest = NONE, others + 1
    for k in range(stack.matching[depth]):
        row = stack.rows[depth, k]
        if not goal.wrong[row]:
            continue
        stoppers, enough, j = 0, fewest if tried < _WRONG_ROWS_TRIED else 1, others
        while j and stoppers < enough:
            j -= 1
            stoppers += not meets(goal, row, stack.spare[j])
        stack.counters[WORK] -= others - j
        if not stoppers:
            staying += goal.wrong[row]
            if right < goal.needed[right + staying]:
                return
        elif stoppers < enough:
            hardest, fewest = row, stoppers
        tried += 1
    must_go = hardest != NONE and right < goal.needed[right + staying + goal.wrong[hardest]]
    count = stack.counts[depth, ALL]
    for turn in range(2):
        stack.counts[depth, BRANCHES] = count
        for j in range(others):
            if (must_go and meets(goal, hardest, stack.spare[j])) == (turn == 0):
                stack.candidates[depth, count] = stack.spare[j]
                count += 1
    stack.counts[depth, ALL] = count


def all_stay_critical(goal: RuleGoal, stack: Stack, depth: int) -> bool:
    """Whether each earlier condition has a critical row that meets the newest."""
    item = stack.path[depth]
    for condition in range(depth):
        k = first = stack.matching[condition + 1]
        while True:
            if k < stack.filled[depth, condition]:
                if meets(goal, stack.rows[depth, k], item):
                    break
                k += 1
            elif not fetch_critical(goal, stack, depth, condition):
                stack.counters[WORK] -= k - first + 10
                return False
        stack.counters[WORK] -= k - first + 10
    return True


def fetch_critical(goal: RuleGoal, stack: Stack, depth: int, condition: int) -> bool:
    """Pass some more critical rows down each line to `depth`. Return whether any were left."""
    rows, moved = stack.rows, 0
    for line in range(condition + 2, depth + 1):
        start, kept = stack.read[line, condition], stack.filled[line, condition]
        end, item = (
            min(start + _ROWS_AT_ONCE, stack.filled[line - 1, condition]),
            stack.path[line - 1],
        )
        for k in range(start, end):
            rows[line, kept] = row = rows[line - 1, k]
            kept += meets(goal, row, item)
        stack.read[line, condition], stack.filled[line, condition] = end, kept
        moved += end - start
    stack.counters[WORK] -= moved + depth
    return moved > 0


def follows_from_a_rule(goal: RuleGoal, stack: Stack) -> bool:
    """Whether all conditions of some rule so far follow from those on the path."""
    trie, marks = stack.trie, stack.marks
    level, node, steps = 0, trie[1], 10
    while node != RULE_ENDS and (node != NONE or level):
        steps += 1
        if node == NONE:
            level -= 1
            node = trie[marks[level] + 2]
        elif trie[node] <= stack.chosen[goal.attribute_of[trie[node]]] <= goal.highest[trie[node]]:
            marks[level], node = node, trie[node + 1]
            level += 1
        else:
            node = trie[node + 2]
    stack.counters[WORK] -= steps
    return bool(node == RULE_ENDS)


def record(goal: RuleGoal, stack: Stack, depth: int) -> None:
    counters, path, trie = stack.counters, stack.path, stack.trie
    for k in range(stack.matching[depth]):
        row = stack.rows[depth, k]
        if goal.right[row] and meets(goal, row, path[depth]):
            counters[WORK] -= k
            stack.found[counters[WRITTEN], 0] = row
            break
    for j in range(depth + 1):
        stack.found[counters[WRITTEN], j + 1] = path[j]
    counters[WRITTEN] += 1
    if goal.remembers:
        parent = 0
        for j in range(depth + 1):
            node, new = trie[parent + 1], counters[NODES]
            if node == NONE or trie[node] != path[j]:  # the newest child comes first
                trie[new], trie[new + 1], trie[new + 2] = path[j], NONE, node
                trie[parent + 1] = node = new
                counters[NODES] += 3
            parent = node
        trie[parent + 1] = RULE_ENDS


def pass_candidates(goal: RuleGoal, stack: Stack, depth: int, place: int) -> int:
    """Give the next depth the earlier candidates of other attributes, and return how many."""
    candidates, count, at = stack.candidates, 0, goal.attribute_of[stack.path[depth]]
    for k in range(stack.counts[depth, ENDINGS], place):
        candidates[depth + 1, count] = item = candidates[depth, k]
        count += goal.attribute_of[item] != at
    stack.counts[depth + 1, ALL], stack.cursors[depth + 1] = count, NONE
    stack.counters[WORK] -= place
    return count


def pass_rows(goal: RuleGoal, stack: Stack, depth: int) -> None:
    """Part the matching rows into those that still match and the new condition's critical ones."""
    rows, item, size = stack.rows, stack.path[depth], stack.matching[depth]
    at, kept, critical = goal.attribute_of[item], 0, 0
    for k in range(size):
        row = rows[depth, k]
        stays, is_next = meets(goal, row, item), goal.cells[row, at] == item - 1
        rows[depth + 1, kept] = stack.spare[critical] = row
        kept += stays
        critical += (not stays) & (goal.wrong[row] > 0) & (is_next | (not goal.ordered))
    for k in range(critical):
        rows[depth + 1, kept + k] = stack.spare[k]
    stack.matching[depth + 1], stack.filled[depth + 1, depth] = kept, kept + critical
    for condition in range(depth):
        start = stack.matching[condition + 1]
        stack.read[depth + 1, condition] = stack.filled[depth + 1, condition] = start
    stack.counters[WORK] -= size
