"""What sets one group apart, and a name made from that."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from nearfield.arrays import Floats, Labels, Rows
from nearfield.charts.sketch import Text
from nearfield.data.table import Column
from nearfield.messages import Message, shortened
from nearfield.parallel import checkpoint
from nearfield.summary.content import Fact, Quantity
from nearfield.summary.contrasts import Amounts, Contrast, Levels
from nearfield.summary.differences import with_level

NOTABLE, EXTREME = 0.2, 0.7  # effects, as `Contrast.effects` measures them
MOST, NEARLY_ALL = 0.6, 0.75  # of a group, to be named after a value, or after a step of a scale
# Of `Amounts.spread`: a mean this close to that of all rows is neither high nor low. In a normal
# column it is 0.2 standard deviations, the usual least size of a small effect.
NEAR = 0.25
DISTINCT = 0.4  # between two groups, for one trait to tell them apart
CANDIDATES, MOST_TRAITS = 60, 3  # the columns that are weighed for one group, and those kept

# For the words of a free-text column.
SAMPLE_ROWS = 20_000
LONGEST_TEXT = 2_000  # characters that are read of one cell
MOST_WORDS = 8
LEAST_STEM = 4  # letters; "car" is no stem of "card"
LEAST_EVIDENCE = 3.3  # standard errors; chance then gives about one word in two thousand
LEAST_LIFT = 1.5  # times as common as in the other groups

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Chinese and Japanese, which are cut into pairs
_WORD = re.compile(rf"[^\W\d_{_UNSPACED}]{{2,}}(?:['’][^\W\d_]+)?")
_PAIR = re.compile(rf"(?=([{_UNSPACED}]{{2}}))")


@dataclass(frozen=True)
class Trait:
    strength: float
    fact: Fact
    # To open a name and to go on with one. None where the group is like the rest.
    phrases: tuple[Message, Message] | None
    exactly: Message  # with the value itself
    utmost: Message | None = None  # where no group goes further


def telling(found: Sequence[Contrast], count: int) -> list[list[Trait]]:
    """Return each group's most telling traits, from the first that its name should have."""
    reach = np.reshape([np.abs(each.effects).max(axis=1) for each in found], (len(found), count))
    best = np.argsort(-reach, axis=0, kind="stable")[:CANDIDATES].T.tolist()
    return [_ranked([found[at] for at in each], group) for group, each in enumerate(best)]


def _ranked(found: Sequence[Contrast], group: int) -> list[Trait]:
    """The strongest trait is first. The next tells the group from others that share the first."""
    pairs = sorted(
        ((trait_in(each, group), each) for each in found),
        key=lambda pair: (pair[0].phrases is None, -pair[0].strength),
    )
    ranked, named = [trait for trait, _ in pairs], [each for trait, each in pairs if trait.phrases]
    if not named:
        return ranked[:MOST_TRAITS]
    alike = _gaps(named[0], group) < DISTINCT
    alike[group] = False
    if alike.any() and len(pairs) > 1:
        gaps = [float(_gaps(each, group)[alike].mean()) for _, each in pairs]
        if len(named) > 1:
            at = max(range(1, len(named)), key=lambda at: ranked[at].strength * gaps[at])
            ranked.insert(1, ranked.pop(at))
        elif gaps[at := 1 + int(np.argmax(gaps[1:]))] >= DISTINCT:
            ranked.insert(1, _as_average(ranked.pop(at), pairs[at][1], group, gaps[at]))
    return ranked[:MOST_TRAITS]


def _as_average(trait: Trait, contrast: Contrast, group: int, gap: float) -> Trait:
    """Being ordinary in a column is worth saying where the groups like this one are not."""
    amounts = contrast.amounts
    if contrast.levels or not amounts or trait.strength >= NOTABLE:
        return trait
    if _side_by_mean(amounts, group):
        return trait  # ordinary by rank, but its card would show another mean
    phrase = Message("average {name}", name=_spoken(contrast.name))
    return replace(trait, strength=gap, phrases=(phrase, phrase))


def _side_by_mean(amounts: Amounts, group: int) -> int:
    """Return 1 or -1 if a group's mean is clearly above or below that of all rows, or else 0."""
    gap = amounts.means[group] - amounts.mean
    return int(np.sign(gap)) if abs(gap) > NEAR * amounts.spread else 0


def _gaps(contrast: Contrast, group: int) -> Floats:
    """Return how far each group is from this one in a column."""
    return np.asarray(np.abs(contrast.effects - contrast.effects[group]).max(axis=1))


def suggested_names(groups: Sequence[Sequence[Trait]]) -> list[Message]:
    """Name each group after its strongest traits. Groups that would share a name say more."""
    names = [_in_words(each, 2) for each in groups]
    if len({*map(_parts, names)}) < len(names) and all(len(each) == 1 for each in groups):
        names = [*map(_in_figures, groups)]  # the steps along one column read best all alike
    fuller: list[Callable[[int], Message]] = [
        lambda at: _in_words(groups[at], 3),
        lambda at: next((each.utmost for each in groups[at][:2] if each.utmost), names[at]),
        lambda at: _in_figures(groups[at]),
        lambda at: Message("{name} ({number})", name=names[at], number=at),
    ]
    for name_of in fuller:
        uses = Counter(map(_parts, names))
        names = [name_of(at) if uses[_parts(name)] > 1 else name for at, name in enumerate(names)]
    return names


def leading_words(words: Sequence[Fact]) -> list[Fact]:
    """Short words are mostly "to" and "is", but a pair of Chinese characters is a whole word."""
    long = [each for each in words if len(str(each.name).encode()) > 3]
    return list(long if len(long) > 1 else words)[:MOST_TRAITS]


def names_from_words(words: Sequence[Sequence[Fact]], others: Sequence[Message]) -> list[Message]:
    """Name each group after its distinctive words. One without its own keeps its other name."""
    names: list[Message] = []
    for own, other in zip(words, others, strict=True):
        name = Message("About {words}", words=", ".join(str(each.name) for each in own))
        names.append(name if own and name not in names else other)
    return names


def _parts(name: Message) -> frozenset[str]:
    """The same traits in another order are the same name."""
    return frozenset(str(name).casefold().split(", "))


def _in_words(group: Sequence[Trait], most: int) -> Message:
    named = [each for each in group if each.phrases][:most]
    if most < 3:  # a far weaker trait would only blur the first
        named = [each for each in named if each.strength >= 0.3 * named[0].strength]
    parts = [each.phrases[at > 0] for at, each in enumerate(named) if each.phrases]
    return _listed(parts)


def _in_figures(group: Sequence[Trait]) -> Message:
    return _listed([each.exactly for each in group[:2]])


def _listed(parts: Sequence[Message]) -> Message:
    if len(parts) <= 1:
        return parts[0] if parts else Message("Near the average")
    return Message("{first}, {second}", first=parts[0], second=_listed(parts[1:]))


def trait_in(contrast: Contrast, group: int) -> Trait:
    amounts, levels = contrast.amounts, contrast.levels
    if levels is None:
        assert amounts
        return _by_amount(contrast.name, amounts, group)
    trait = _by_level(contrast.name, levels, group)
    if amounts is None or levels.shares[group].max() >= NEARLY_ALL:
        return trait
    leaning = _by_amount(contrast.name, amounts, group)  # along a short scale
    return replace(leaning, fact=trait.fact, exactly=trait.exactly)


def _spoken(column: str) -> str:
    return shortened(" ".join(column.replace("_", " ").split()) or column)


def _by_amount(column: str, amounts: Amounts, group: int) -> Trait:
    lean, mean = float(amounts.leans[group]), float(amounts.means[group])
    name, value = _spoken(column), Quantity(mean, amounts.notation)
    fact = Fact(column, value, Quantity(amounts.mean, amounts.notation))
    exactly = Message("{name} near {value}", name=name, value=str(value))
    # The ranks choose the word, but the card shows means. In a skewed column the two can differ.
    if lean * _side_by_mean(amounts, group) < NOTABLE:
        return Trait(abs(lean), fact, None, exactly)
    # "Very" needs a plainer case to stand against, unless the group is at the very end.
    rivals = np.count_nonzero(amounts.leans * np.sign(lean) >= NOTABLE)
    if abs(lean) >= (EXTREME if rivals > 1 else 0.9):
        high = Message("Very high {name}", name=name), Message("very high {name}", name=name)
        low = Message("Very low {name}", name=name), Message("very low {name}", name=name)
    else:
        high = Message("High {name}", name=name), Message("high {name}", name=name)
        low = Message("Low {name}", name=name), Message("low {name}", name=name)
    highest, lowest = Message("Highest {name}", name=name), Message("Lowest {name}", name=name)
    phrases, utmost = (high, highest) if lean > 0 else (low, lowest)
    is_farthest = np.count_nonzero(lean * (amounts.means - mean) >= 0) == 1
    return Trait(abs(lean), fact, phrases, exactly, utmost if is_farthest else None)


def _by_level(column: str, levels: Levels, group: int) -> Trait:
    shares, name = levels.shares[group], _spoken(column)
    gaps = shares - levels.whole
    at = int(shares.argmax() if shares.max() >= NEARLY_ALL else gaps.argmax())
    lacking = int(gaps.argmin())
    phrase = exactly = with_level(name, _short(levels.names[at]))
    is_named = shares[at] >= MOST and gaps[at] >= NOTABLE / 2
    if not is_named and len(shares) > 2 and shares[lacking] <= 0.02 and -gaps[lacking] >= NOTABLE:
        at, is_named = lacking, True
        phrase = Message("{name}: not {value}", name=name, value=_short(levels.names[at]))
    title = with_level(column, levels.names[at])
    fact = Fact(title, Quantity.share(shares[at]), Quantity.share(levels.whole[at]))
    return Trait(abs(float(gaps[at])), fact, (phrase, phrase) if is_named else None, exactly)


def _short(level: Text) -> Text:
    return shortened(level) if isinstance(level, str) else level


def distinctive_words(column: Column, ids: Rows, groups: Labels, count: int) -> list[list[Fact]]:
    """Return each group's words with the shares of rows that use them, the most telling first."""
    rows = np.flatnonzero(ids < len(column))  # a painted row has no text
    if len(rows) > SAMPLE_ROWS:
        rows = np.random.default_rng(0).choice(rows, SAMPLE_ROWS, replace=False)
    texts = column.take(ids[rows]).cells.texts(0, len(rows)).fill_null("").to_list()
    used: list[list[set[str]]] = [[] for _ in range(count)]
    for text, group in zip(texts, groups[rows].tolist(), strict=True):
        checkpoint()
        used[group].append(_words(text))
    everywhere = Counter(chain.from_iterable(chain.from_iterable(used)))
    return [_standing_out(cells, everywhere, len(rows)) for cells in used]


def _words(text: str) -> set[str]:
    text = text[:LONGEST_TEXT].lower()
    return {*_WORD.findall(text), *_PAIR.findall(text)}


def _standing_out(cells: list[set[str]], everywhere: Counter[str], rows: int) -> list[Fact]:
    counts, size = Counter(chain.from_iterable(cells)), len(cells)
    words = sorted(word for word, uses in counts.items() if uses > 2 and everywhere[word] < rows)
    if not words or size == rows:
        return []
    here, anywhere = np.array([(counts[word], everywhere[word]) for word in words]).T
    inside, outside, overall = here / size, (anywhere - here + 0.5) / (rows - size), anywhere / rows
    error = np.sqrt(overall * (1 - overall) * (1 / size + 1 / (rows - size)))
    is_clear = (inside - outside >= LEAST_EVIDENCE * error) & (inside >= LEAST_LIFT * outside)
    order = np.argsort(-inside * np.log(inside / outside), kind="stable")
    chosen: list[int] = []
    for at in order[is_clear[order]]:
        if len(chosen) < MOST_WORDS and not any(_overlap(words[at], words[it]) for it in chosen):
            chosen.append(at)
    return [Fact(words[at], *map(Quantity.share, (inside[at], overall[at]))) for at in chosen]


def _overlap(one: str, other: str) -> bool:
    """Whether they say the same, as "card" and "cards" do, or two pairs cut from one phrase."""
    if _PAIR.match(one):
        return one[0] == other[-1] or one[-1] == other[0]
    stem, word = sorted((one, other), key=len)
    return len(stem) >= LEAST_STEM and word.startswith(stem) and len(word) - len(stem) <= 3
