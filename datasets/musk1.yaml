name: Musk (Version 1)
citation: D. Chapman, A. Jain (1994). UCI Machine Learning Repository, data set 74. doi:10.24432/C5ZK5B.
licence: CC BY 4.0
stand_in: one of the twelve data sets that our copy of Song et al. 2023 does not name
shape: {rows: 476, attributes: 166, classes: 2, gaps: 0}
files:
- name: clean1.data
  sha256: 59e3be669d645a72b2de7e7baa21e7d4e537be918e4320e8dea6aadc9227f379
  urls:
  - https://raw.githubusercontent.com/doanhlee04/MachineLearning/fe10c63377ebfc3199310f6671d471d6eafd4043/clean1.data
archive: https://archive.ics.uci.edu/static/public/74/musk%2Bversion%2B1.zip
# Rows are conformations of the molecule in column 0. Both name columns give the label away.
read:
  separator: ','
  header: false
  target: -1
  groups: 0
  drop: [1]
