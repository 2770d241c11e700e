name: Cardiotocography
citation: D. Campos, J. Bernardes (2000). UCI Machine Learning Repository, data set 193. doi:10.24432/C51S4N.
licence: CC BY 4.0
stand_in: one of the twelve data sets that our copy of Song et al. 2023 does not name
shape: {rows: 2126, attributes: 21, classes: 10, gaps: 0}
files:
- name: CTG.xls
  sha256: d6aa62e82625e59f9d5b05bc8fc52af9ea67bdf2a23f1faca8511d5618fcb421
  urls:
  - https://archive.ics.uci.edu/ml/machine-learning-databases/00193/CTG.xls
  - https://raw.githubusercontent.com/cyniphile/ctg/1469b3650edaa017c02b6df300612c4956b7109b/data/CTG.xls
# Dropped: timings, raw counts, a one-hot copy of CLASS, and NSP, which is another label.
read:
  sheet: Data
  skip: 1
  header: true
  target: CLASS
  drop: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, NSP]
