name: MAGIC Gamma Telescope
citation: R. Bock (2004). UCI Machine Learning Repository, data set 159. doi:10.24432/C52C8B.
licence: CC BY 4.0
shape: {rows: 19020, attributes: 10, classes: 2, gaps: 0}
files:
- name: magic04.data
  sha256: e9314b7ebd4b4b59a3b3d65f7316663963777b16a46786877651dbbaa640b36a
  urls:
  - https://archive.ics.uci.edu/ml/machine-learning-databases/magic/magic04.data
  - https://raw.githubusercontent.com/JackDunnNZ/uci-data/f3f7a21a9014bd0d2df3dc3057ea84982c32b2e2/datafiles/classification/magic-gamma-telescope/magic-gamma-telescope.data.orig
read: {separator: ',', header: false, target: -1}
