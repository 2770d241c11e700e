name: Ionosphere
citation: V. Sigillito, S. Wing, L. Hutton, K. Baker (1989). UCI Machine Learning Repository, data set 52. doi:10.24432/C5W01B.
licence: CC BY 4.0
stand_in: one of the twelve data sets that our copy of Song et al. 2023 does not name
shape: {rows: 351, attributes: 34, classes: 2, gaps: 0}
files:
- name: ionosphere.data
  sha256: 46d52186b84e20be52918adb93e8fb9926b34795ff7504c24350ae0616a04bbd
  urls:
  - https://archive.ics.uci.edu/ml/machine-learning-databases/ionosphere/ionosphere.data
  - https://raw.githubusercontent.com/JackDunnNZ/uci-data/f3f7a21a9014bd0d2df3dc3057ea84982c32b2e2/datafiles/classification/ionosphere/ionosphere.data.orig
archive: https://archive.ics.uci.edu/static/public/52/ionosphere.zip
read: {separator: ',', header: false, target: -1}
