"""Small made-up stories, about made-up people, for tests of the pipeline."""

import json
import random

from rr_mappings.lookup import all_documents, all_entities

PEOPLE = [
    "Mr. Anton Velder",
    "Dr. Maria Oskarsen",
    "Mrs. Helen Tarrow",
    "Mr. Paul Okonde",
    "Ms. Ines Barrada",
]
FIRMS = ["Norvik Shipping Ltd", "Calder Grain Corp", "Ostrand Steel Inc"]
PLACES = ["Norway", "Brazil", "Kenya", "Japan"]
TRADES = [
    ["wheat", "flour", "bread", "grain", "harvest", "farm", "mill", "barley"],
    ["steel", "iron", "furnace", "ore", "metal", "scrap", "plant", "coal"],
    ["coffee", "sugar", "bean", "cocoa", "crop", "plantation", "roaster", "frost"],
]


def story(id, seed=0, **fields):
    """Stories differ enough not to be taken for copies of one another."""
    pick = random.Random(f"{id} {seed}")
    person, firm, place, trade = (pick.choice(options) for options in (PEOPLE, FIRMS, PLACES, TRADES))

    def goods():
        return "the {}, the {}, the {}, the {} and the {}".format(*pick.sample(trade, 5))

    text = f"{firm} sold {goods()} in {place}.\n\n{person} praised {goods()}, but not {goods()}."
    return {
        "id": id,
        "title": f"Sales in {place}",
        "text": text,
        "date": f"2020-01-{pick.randrange(10, 29)}",
        **fields,
    }


def write_lines(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def texts(store):
    return {each.document.id: each.document.text for each in all_documents(store)}


def snapshot(store):
    """All that an ingest decides."""
    return list(all_documents(store)), list(all_entities(store))
