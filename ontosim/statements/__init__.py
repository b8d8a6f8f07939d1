"""What a sentence asserts, and where two of them differ.

`reader` is the way in. `reading/` turns a text into statements, by the words in `tables/`.
`alignment` pairs the statements of two texts. `duplicates` and `conflicts/` judge the pairs.
"""
