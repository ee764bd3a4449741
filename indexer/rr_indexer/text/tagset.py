"""The Penn Treebank tags, with the additions of the English Web Treebank."""

TAGS: tuple[str, ...] = (
    "NN", "NNS", "NNP", "NNPS", "VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "MD", "JJ", "JJR", "JJS", "RB",
    "RBR", "RBS", "RP", "IN", "TO", "CC", "DT", "PDT", "WDT", "WP", "WP$", "WRB", "PRP", "PRP$", "POS",
    "CD", "EX", "UH", "FW", "LS", "SYM", "$", ".", ",", ":", "``", "''", "-LRB-", "-RRB-", "HYPH", "NFP",
    "ADD", "AFX",
)  # fmt: skip
