"""A results folder's files, made from `Results` alone.

`tables/` and `figures/` decide what is shown, in the terms of `layout` and with the words of `captions`.
`latex`, `drawing`, `page` and `console` set it out, and `build` writes the folder.
"""
