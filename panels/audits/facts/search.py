from panels.tables.spelling import loose

LONGEST_SEARCH = 200


def has_words(search: str, *texts: str) -> bool:
    """Whether each word of the search is somewhere in the texts, whatever its case."""
    text = loose(" ".join(texts))
    return all(word in text for word in loose(search[:LONGEST_SEARCH]).split())
