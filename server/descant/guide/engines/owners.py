"""Which word each sound of a line belongs to. Engines run words together, and do not say."""

from collections.abc import Sequence

from descant.guide.speech import bare, is_vowel


def owners_of(line: Sequence[str], words: Sequence[Sequence[str]]) -> list[int]:
    """The index of the word that each of a line's sounds belongs to.

    The line's sounds are lined up with those of its words spoken alone, by the fewest edits.
    """
    alone = [bare(symbol) for word in words for symbol in word]
    word_of = [index for index, word in enumerate(words) for _ in word]
    spoken = [bare(symbol) for symbol in line]
    vowels = set(filter(is_vowel, {*alone, *spoken}))

    def swap(row: int, column: int) -> int:
        one, other = spoken[row - 1], alone[column - 1]
        if one == other:
            return 0
        return 1 if (one in vowels) == (other in vowels) else 5

    costs = [[2 * column for column in range(len(alone) + 1)]]
    for row in range(1, len(spoken) + 1):
        above, here = costs[-1], [2 * row]
        for column in range(1, len(alone) + 1):
            here.append(min(above[column - 1] + swap(row, column), above[column] + 2, here[-1] + 2))
        costs.append(here)

    owners = [0] * len(spoken)
    row, column = len(spoken), len(alone)
    while row and column:
        # A sound that only the line has, such as a linking r, stays with the word before it.
        owners[row - 1] = word_of[column - 1]
        if costs[row][column] == costs[row - 1][column - 1] + swap(row, column):
            row, column = row - 1, column - 1
        elif costs[row][column] == costs[row - 1][column] + 2:
            row -= 1
        else:
            column -= 1
    return owners
