"""Makes a document's reading. It needs only the document, so any worker can do it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from rr_indexer.identity.document.aliases import Alias, aliases
from rr_indexer.identity.document.cues import cues_of
from rr_indexer.identity.document.grouping import Coreferents, commonest_type, fullness, group_mentions
from rr_indexer.identity.document.hints import joined_spots, lower_case_words
from rr_indexer.identity.document.mending.steps import mended
from rr_indexer.identity.document.mending.teams import as_team, is_about_sport
from rr_indexer.identity.document.occurrences import Occurrence, is_surely_place, read_occurrences
from rr_indexer.identity.document.reading import LOWER_CASE, UNTAGGED, Reading, Tie, Use
from rr_indexer.identity.document.surroundings import nearby_words, telling_words, topic_words
from rr_indexer.identity.parsing import organisations, word_lists
from rr_indexer.identity.parsing.appearance import LONGEST_NAME, key_and_country, parse
from rr_indexer.identity.parsing.name import Name, fold
from rr_indexer.names.spots import Firmness, Setting, Shares, Spot
from rr_mappings.documents import Document

_CUED = 3
"""Mentions of a use whose neighbouring words are kept."""
_SHARES_READ = 6
_REGIONS = 8
_SIMILAR = 12
"""Names under one word that are compared, so that a list of a thousand Smiths stays linear."""
_OWNER = re.compile(r"((?:[A-Z][\w.]*\s)?[A-Z][\w.]*)(?:['’]s?)?\s$")
_PROSE, _OPENING = Setting.PROSE.value, Setting.OPENING.value


def _spans(spots: Sequence[Spot]) -> str:
    return " ".join([f"{-1 - s.start if s.in_title else s.start} {s.end}" for s in spots])


def _setting(members: Sequence[Occurrence]) -> int:
    """One mention in the middle of a sentence shows that the capital is meant."""
    for one in members:
        if not one.spot.setting & _OPENING:
            return one.spot.setting
    return members[0].spot.setting


@lru_cache(maxsize=20_000)
def _in_ninths(shares: tuple[Shares, ...]) -> str:
    return "".join([str(min(9, round(0.9 * sum(one) / len(shares)))) for one in zip(*shares, strict=True)])


def _shares(members: Sequence[Occurrence]) -> str:
    return _in_ninths(tuple([one.spot.shares for one in members[:_SHARES_READ]]))


def _stated_country(members: Sequence[Occurrence]) -> str:
    """The country of "Japan's Finance Ministry", which the span leaves out."""
    for one in members[:_CUED]:
        if owner := _OWNER.search(one.text, max(0, one.spot.start - 30), one.spot.start):
            words = fold(owner[1])
            for found in (word_lists.known_places().get(key) for key in ("".join(words), words[-1])):
                if found and found[0].kind == "country":
                    return found[0].name
    return ""


def _use(members: Sequence[Occurrence], fullest: Occurrence, is_head: bool) -> Use:
    name, writing = fullest.name, fullest.writing[:LONGEST_NAME]
    in_prose = [one for one in members if one.spot.setting & _PROSE] or members
    tagged = [one for one in in_prose if one.spot.kind] or [one for one in members if one.spot.kind]
    firmest = max(tagged or members, key=lambda one: one.spot.firmness).spot
    key, region = key_and_country(name)
    if name.is_acronym and not name.suffix and key in word_lists.frequencies().ordinary:
        is_meant = in_prose[0].spot.setting & _PROSE or (tagged and len(key) < 4)
        key = key.upper() if is_meant else key  # "WHO" is not "who"
    if name.type == "PERSON" and name.suffix and fold(writing)[-1] not in word_lists.GENERATIONS:
        writing += f" {name.suffix.capitalize()}"
    if name.type == "LOCATION":
        if placed := next((one.region for one in members if one.region), ""):
            region, writing = placed, writing.partition(", ")[0]
    elif not region and name.type == "ORGANIZATION" and organisations.is_state_body(name.words):
        region = _stated_country(members)
    is_person = name.type == "PERSON"
    gender = name.gender or (is_person and next((one.gender for one in members if one.gender), "")) or ""
    kind = firmest.kind if firmest.firmness or name.type == "ORGANIZATION" else name.type
    return Use(
        key,
        writing,
        kind[0] if tagged else UNTAGGED,
        _spans([one.spot for one in members]),
        _shares([one for one in tagged if one.spot.firmness == firmest.firmness] or in_prose),
        "" if name.place else cues_of(in_prose[:_CUED]),
        _setting(in_prose),
        firmest.firmness,
        near=" ".join(nearby_words(members)) if is_person and is_head else "",
        gender=gender if is_person else "",
        region=region,
    )


def _head(members: list[Occurrence]) -> Occurrence:
    """The fullest mention that agrees with the usual one, and so is not a tagger's overlong span."""
    best_last = sorted(members, key=lambda one: one.in_headline)[::-1]
    first = {one.name: one for one in best_last}
    if len(first) == 1:
        return next(iter(first.values()))
    kind = commonest_type([one for one in members if len(one.name.words) > 1] or members)
    first = {name: one for name, one in first.items() if name.type == kind}
    full = Counter(one.name for one in members if one.name in first and len(one.name.words) > 1)
    usual = max(full, key=lambda name: (full[name], -len(name.words)), default=None)
    agreeing = [name for name in first if not usual or name.words[-1] == usual.words[-1]]
    return first[max(agreeing, key=fullness)]


def _as_place(group: Coreferents) -> None:
    """A "Jordan" that no longer name explains, and no title marks as a person, is the country."""
    one = group.members[0]
    if group.name.type == "PERSON" and not group.perhaps and len(group.name.words) == 1:
        place = parse(one.writing, "LOCATION")
        if all(is_surely_place(place, each.spot, one.writing) for each in group.members):
            for each in group.members:
                each.name = place


def _uses(groups: Sequence[Coreferents]) -> Iterator[tuple[Use, list[Occurrence]]]:
    """Each group's head comes at the group's place, and the shorter writings after all of them."""
    places = {group: n for n, group in enumerate(groups)}
    shorter = []
    for group, n in places.items():
        _as_place(group)
        head = _head(group.members) if len(group.members) > 1 else group.members[0]
        by_key = defaultdict(list)
        for one in group.members:
            by_key[key_and_country(one.name)[0]].append(one)
        own = by_key.pop(key_and_country(head.name)[0])
        use = _use(own, head, True)
        if group.perhaps:
            tie = Tie.OPEN if group.may_be_another else Tie.ONE_OF
            use = use._replace(tie=tie.value, longer=[places[longer] for longer in group.perhaps])
        yield use, own
        shorter += [(n, members) for members in by_key.values()]
    for n, members in shorter:
        yield _use(members, members[0], False)._replace(tie=Tie.BOUND.value, longer=[n]), members


def _similar(names: Sequence[tuple[int, Name]]) -> dict[int, set[int]]:
    """Which of a document's full names share a first or a last word, or begin alike."""
    by_word = defaultdict(list)
    for n, name in names:
        for word in {name.words[0][:4], name.words[-1][:4]} if name.type != "PERSON" else name.words[-1:]:
            by_word[word].append(n)
    similar: dict[int, set[int]] = defaultdict(set)
    for places in by_word.values():
        for n in places[:_SIMILAR] if len(places) > 1 else ():
            similar[n].update(other for other in places[:_SIMILAR] if other != n)
    return similar


def _related(found: list[tuple[Use, list[Occurrence]]], stated: Sequence[Alias]) -> list[Use]:
    uses = [use for use, _ in found]
    for n, use in enumerate(list(uses)):
        if use.longer:
            head = uses[use.longer[0]]
            uses[use.longer[0]] = head._replace(shorter=[*head.shorter, n])
    same = defaultdict(set)
    place_of = {id(one): n for n, (_, members) in enumerate(found) for one in members} if stated else {}
    for alias in stated:
        short, long = place_of[id(alias.short)], place_of[id(alias.long)]
        same[short].add(long)
        same[long].add(short)
    free = [(n, own[0].name) for n, (use, own) in enumerate(found) if not use.tie and not own[0].name.place]
    apart = _similar([(n, name) for n, name in free if uses[n].kind != UNTAGGED])
    for n in same.keys() | apart.keys():
        other_names, others = (
            " ".join(sorted({uses[m].key for m in places} - {uses[n].key}))
            for places in (same[n], apart[n] - same[n])
        )
        uses[n] = uses[n]._replace(aliases=other_names, apart=others)
    return uses


def _regions(occurrences: Sequence[Occurrence], nationalities: Sequence[word_lists.Place]) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for place in [*(one.name.place for one in occurrences if one.name.place), *nationalities]:
        counts[place.name] += place.kind != "city"
        counts[place.country] += bool(place.country)
    for one in occurrences:
        if not one.name.place and not one.region:
            counts[word_lists.FAMOUS_CITIES.get(one.name.key) or key_and_country(one.name)[1]] += 1
    del counts[""]
    return {region: count for region, count in counts.most_common(_REGIONS) if count}


def _reading(
    document: Document,
    spots: Sequence[Spot],
    topic: Sequence[str],
    hints: Sequence[Use] = (),
    nationalities: Sequence[word_lists.Place] = (),
) -> Reading:
    occurrences = read_occurrences(document, spots)
    stated = list(aliases(occurrences))
    in_aliases = {id(one) for alias in stated for one in alias[:2]}
    named = {one.name.key for one in occurrences if one.spot.kind or id(one) in in_aliases}
    kept: list[Occurrence] = []
    untagged: dict[str, list[Occurrence]] = defaultdict(list)
    for one in occurrences:
        is_name = one.spot.kind or one.name.place or id(one) in in_aliases
        is_known = one.name.key in named and (one.name.is_acronym or not word_lists.is_word(one.name.key))
        (kept if is_name or is_known else untagged[one.name.key]).append(one)
    groups = group_mentions(kept, (alias for alias in stated if alias.is_definition))
    uses = _related(list(_uses(groups)), stated)
    uses += [_use(members, members[0], False) for members in untagged.values()]
    year = (document.date or "")[:4]
    regions = _regions(kept, nationalities)
    return Reading(document.id, [*uses, *hints], topic, regions, int(year) if year.isdecimal() else 0)


def read_given(document: Document, spots: Sequence[Spot]) -> Reading:
    """The reading of names whose edges are settled: none is mended or added, or dropped but a nationality."""
    sides, nationalities = (document.text, document.title), word_lists.nationalities()
    names = [
        spot
        for spot in spots
        if spot.kind != "MISC"
        or "".join(fold(sides[spot.in_title][spot.start : spot.end])) not in nationalities
    ]
    return _reading(document, names, topic_words(document))


def read_found(document: Document, spots: Sequence[Spot]) -> Reading:
    """The reading of what the name finder has spotted."""
    spots, counts = mended(document, spots), telling_words(document)
    if is_about_sport(document, counts):
        spots = [as_team(document, spot) for spot in spots]
    names, nationalities = [], []
    for spot in spots:
        writing = (document.title if spot.in_title else document.text)[spot.start : spot.end]
        place = word_lists.nationalities().get("".join(fold(writing)))
        if place and spot.firmness != Firmness.GIVEN and not (spot.firmness and " " not in writing):
            nationalities.append(place)
        else:
            names.append(spot)
    joined: dict[tuple[str, str], tuple[str, list[Spot]]] = {}
    for kind, key, writing, spot in joined_spots(document, spots):
        joined.setdefault((kind, key), (writing, []))[1].append(spot)
    hints = [Use(key, text[:LONGEST_NAME], kind, _spans(own)) for (kind, key), (text, own) in joined.items()]
    topic = topic_words(document, counts)
    hints += [
        Use(word, word, LOWER_CASE, f"{start} {start + len(word)}")
        for word, start in lower_case_words(document, topic)
    ]
    return _reading(document, names, topic, hints, nationalities)
