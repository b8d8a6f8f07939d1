"""The named aspects of a proposal, each of which has a weight."""

# By aspect. One that is left out is 0.
Evidence = dict[str, float]

ASPECTS = (
    # The kind of match. One of these five is 1.
    "same_words",
    "lacks_qualifiers",  # the name is the term, less words such as "mild" and "left"
    "adds_generic_word",  # such as "disease"
    "lacks_words",
    "has_other_words",
    "outmatched",  # another name has all of the term, or has it as it is written
    "within_longer_name",  # which is also part of the term
    # How a name with the same words differs.
    "other_spelling",  # number, British or American
    "other_word_forms",  # renal for kidney, ischemic for ischemia
    "other_order",
    "other_case",  # where case is part of the name or of the term
    "ordinary_word",  # how common the word is, if it is taken for a symbol or a brand
    "short_symbol",
    # How a name with other words differs. Shares are of the words' informativeness.
    "share_missing",
    "share_added",
    "disorder_missing",  # the name lacks the term's head, which names a disorder
    "unknown_word_missing",
    "negation",  # in only one of the two
    "contradiction",  # another number, hypo for hyper
    "string_similarity",
    "vector_cosine",
    "substitute_cosine",  # of the missing words with the added ones
    # Corrections of spelling.
    "edits",
    "share_edited",  # of the term's letters
    "rare_word_meant",
    "known_word_edited",
    "common_word_edited",
    # The kind of name.
    "label",
    "borrowed_name",
    "borrowed_for_disorder",  # ontologies agree less on disorders than on drugs
    "alias",
    "narrower_name",
    # The concept.
    "name_count",
    "supplementary",  # where a descriptor is also proposed
    "gene_by_other_name",
    "guessed_generality",
    "guessed_chemical",
    "guessed_other_type",
    # The weights of these are fixed: Bayes's rule, and that the user's own names win.
    "log_prior",
    "users_name",
)
