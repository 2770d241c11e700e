"""A report as LaTeX. Its tables need the package booktabs, and its figures graphicx.

text          plain text as LaTeX
fitting       the type size, span, turn and parts that let a panel fit a journal's page
floats        tables and figures
protocol      protocol.tex, a paragraph for a paper
bibliography  references.bib, from `works.yaml` and the data sets' citations
document      report.tex
"""
