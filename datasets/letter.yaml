name: Letter Recognition
citation: D. Slate (1991). UCI Machine Learning Repository, data set 59. doi:10.24432/C5ZP40.
licence: CC BY 4.0
shape: {rows: 20000, attributes: 16, classes: 26, gaps: 0}
files:
- name: letter-recognition.data
  sha256: 2b89f3602cf768d3c8355267d2f13f2417809e101fc2b5ceee10db19a60de6e2
  urls:
  - https://archive.ics.uci.edu/ml/machine-learning-databases/letter-recognition/letter-recognition.data
  - https://raw.githubusercontent.com/JackDunnNZ/uci-data/f3f7a21a9014bd0d2df3dc3057ea84982c32b2e2/datafiles/classification/letter-recognition/letter-recognition.data.orig
read: {separator: ',', header: false, target: 0}
