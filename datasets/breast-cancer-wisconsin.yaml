name: Breast Cancer Wisconsin (Original)
citation: W. Wolberg (1992). UCI Machine Learning Repository, data set 15. doi:10.24432/C5HP4Z.
licence: CC BY 4.0
shape: {rows: 699, attributes: 9, classes: 2, gaps: 16}
files:
- name: breast-cancer-wisconsin.data
  sha256: 402c585309c399237740f635ef9919dc512cca12cbeb20de5e563a4593f22b64
  urls:
  - https://archive.ics.uci.edu/ml/machine-learning-databases/breast-cancer-wisconsin/breast-cancer-wisconsin.data
  - https://raw.githubusercontent.com/mikeizbicki/datasets/ea5a06d19c62de8bf28a43b2c948a011fd896fda/csv/uci/breast-cancer-wisconsin.data
archive: https://archive.ics.uci.edu/static/public/15/breast+cancer+wisconsin+original.zip
read:
  separator: ','
  header: false
  target: class
  drop: [id]
  nominal: all
columns: [id, clump thickness, uniformity of cell size, uniformity of cell shape, marginal adhesion, single epithelial
    cell size, bare nuclei, bland chromatin, normal nucleoli, mitoses, class]
